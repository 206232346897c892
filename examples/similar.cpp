// similar COLLECTION FOLDER EXAMPLE: indexes a folder and lists what looks most like the example.

#include <iostream>

#include "quadrat/indexing/index.h"
#include "quadrat/search/search.h"

int main(int argc, char** argv) {
  if (argc != 4) {
    std::cerr << "usage: similar COLLECTION FOLDER EXAMPLE\n";
    return 2;
  }
  try {
    quadrat::Collection photos(argv[1]);
    quadrat::index(photos, {.paths = {argv[2]}});
    const quadrat::Query query{.examples = {{quadrat::parse_address(argv[3])}}, .k = 5};
    for (const quadrat::Hit& hit : quadrat::search(photos, query).hits) {
      std::cout << hit.distance << ' ' << quadrat::to_string(hit.address) << '\n';
    }
  } catch (const quadrat::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
