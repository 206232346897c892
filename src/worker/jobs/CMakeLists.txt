quadrat_module(jobs USES analysers annotations copies embedding inventory media render requests video workers)

# The whole archive, since nothing refers to a job's file but its Registration.
add_executable(quadrat-worker main.cpp)
target_link_libraries(quadrat-worker PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,quadrat_jobs>")
add_dependencies(program quadrat-worker)
