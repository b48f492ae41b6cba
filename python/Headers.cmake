# Makes the headers of a system's Python usable by a compiler that does not search /usr/include, such as conda's.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter)
execute_process(COMMAND_ERROR_IS_FATAL ANY OUTPUT_VARIABLE facts COMMAND ${Python_EXECUTABLE} -c
  "import sysconfig as s; print(s.get_path('include'), s.get_config_var('MULTIARCH'), sep=';', end='')")
list(POP_FRONT facts headers multiarch)
cmake_path(GET headers FILENAME python_name)
cmake_path(GET headers PARENT_PATH system_headers)

if(NOT EXISTS ${headers}/Python.h)
  # All builds of one minor version have the same ABI, so ./dev fetches the headers of conda-forge's.
  set(headers $ENV{SFUMATO_PYTHONS}/${Python_VERSION_MAJOR}.${Python_VERSION_MINOR}/include/${python_name})
  if(NOT EXISTS ${headers}/Python.h)
    message(FATAL_ERROR "${Python_EXECUTABLE} has no headers. Install them (python3-dev on Debian), or build with "
                        "./dev run PYTHON -m pip install, which fetches them")
  endif()
elseif(EXISTS ${system_headers}/${multiarch}/${python_name}/pyconfig.h)
  # Debian's pyconfig.h includes this one. Only its folder is linked, since the rest is of another C library.
  set(links ${CMAKE_CURRENT_BINARY_DIR}/multiarch)
  file(MAKE_DIRECTORY ${links}/${multiarch})
  file(CREATE_LINK ${system_headers}/${multiarch}/${python_name} ${links}/${multiarch}/${python_name} SYMBOLIC)
  include_directories(SYSTEM ${links})
endif()
set(Python_INCLUDE_DIR ${headers} CACHE PATH "The folder of Python.h" FORCE)
