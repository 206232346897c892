# quadrat_build_page(<variable>)
#
# Bundles web/, and sets the variable to the page's files. The packages go into the build folder,
# without the linters and without running their scripts. Each *.test.ts is a unit test, for Node.
function(quadrat_build_page files)
  find_program(NPM npm REQUIRED)
  set(web ${PROJECT_SOURCE_DIR}/web)
  set(out ${PROJECT_BINARY_DIR}/web)
  set(manifests ${web}/package.json ${web}/package-lock.json)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${web}/src/*)
  set(bundle ${CMAKE_COMMAND} -E env NODE_PATH=${out}/node_modules ${out}/node_modules/.bin/esbuild
             --bundle --format=esm --target=es2022 --log-level=warning)
  file(MAKE_DIRECTORY ${out})

  add_custom_command(OUTPUT ${out}/installed
    COMMAND ${CMAKE_COMMAND} -E copy ${manifests} .
    COMMAND ${NPM} ci --omit=dev --ignore-scripts --no-audit --no-fund --prefer-offline
            --loglevel=error
    COMMAND ${CMAKE_COMMAND} -E touch installed
    DEPENDS ${manifests} WORKING_DIRECTORY ${out} COMMENT "Installing the page's packages" VERBATIM)
  add_custom_command(OUTPUT ${out}/page.js ${out}/page.css
    COMMAND ${bundle} page=${web}/src/main.tsx --outdir=${out} --minify
    DEPENDS ${out}/installed ${sources} ${web}/tsconfig.json COMMENT "Bundling the page" VERBATIM)
  set(${files} ${out}/page.js ${out}/page.css ${web}/index.html ${web}/icon.svg PARENT_SCOPE)

  if(QUADRAT_TESTS)
    find_program(NODE node REQUIRED)
    list(FILTER sources INCLUDE REGEX "\\.test\\.ts$")
    add_custom_target(page_test ALL
      COMMAND ${CMAKE_COMMAND} -E rm -rf tests
      COMMAND ${bundle} ${sources} --platform=node --outdir=tests --out-extension:.js=.mjs
      WORKING_DIRECTORY ${out} COMMENT "Bundling the page's unit tests" VERBATIM)
    add_dependencies(page_test quadrat_server)  # which installs the packages
    add_test(NAME page COMMAND ${NODE} --test WORKING_DIRECTORY ${out}/tests)
  endif()
endfunction()
