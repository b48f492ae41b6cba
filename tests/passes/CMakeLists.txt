sfumato_test(passes SOURCES labels_test.cpp update_test.cpp LINKS sfumato)
