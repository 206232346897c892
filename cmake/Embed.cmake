# cmake -DFILES=<files> -DOUT=<source> -P Embed.cmake defines quadrat::server::embedded_file.

set(cases "")
foreach(file IN LISTS FILES)
  get_filename_component(name ${file} NAME)
  file(SIZE ${file} size)
  file(READ ${file} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
  string(APPEND cases "  if (name == \"${name}\") return std::string_view(\"${bytes}\", ${size});\n")
endforeach()
file(WRITE ${OUT} "#include \"app/server/embedded.h\"

std::optional<std::string_view> quadrat::server::embedded_file(std::string_view name) {
${cases}  return std::nullopt;
}
")
