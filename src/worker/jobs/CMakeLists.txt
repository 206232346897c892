quadrat_module(jobs USES analysers annotations copies embedding labelling landmarks inventory media render requests video workers)

# Whole archives, since nothing refers to a job's or an analyser's file but its Registration.
add_executable(quadrat-worker main.cpp)
target_link_libraries(quadrat-worker PRIVATE quadrat::jobs)
set_property(TARGET quadrat-worker
             PROPERTY LINK_LIBRARY_OVERRIDE WHOLE_ARCHIVE,quadrat_jobs,quadrat_analysers)
add_dependencies(program quadrat-worker)
