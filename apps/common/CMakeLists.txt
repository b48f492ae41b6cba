add_library(sfumato_common STATIC failure.cpp)
target_include_directories(sfumato_common PUBLIC ..)
target_link_libraries(sfumato_common PUBLIC sfumato)
