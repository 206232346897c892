"""similar.py COLLECTION FOLDER EXAMPLE: indexes a folder and lists what looks like the example."""

import sys

import quadrat

collection, folder, example = sys.argv[1:]
photos = quadrat.Collection(collection)
photos.index(folder)
for hit in photos.search(example, k=5):
    print(f"{hit.distance:g} {hit.item}")
