"""Words that nothing shows are said to match nothing, in every front end and on shards."""

import numpy as np
import pytest
from browsing import button, cards, search_words
from PIL import Image
from playwright.sync_api import expect
from scenery import save, scene
from serving import Server
from test_one_query import InProcess
from toy_checkpoints import Checkpoint
from toy_models import SIDE

import quadrat
from quadrat.cluster import Shards

pytest_plugins = ["browsing"]
pytestmark = pytest.mark.filterwarnings("ignore::quadrat.CollectionWarning")
PHOTOS = 12
PHRASES = ["red", "green", "blue", "the harbour", "boats", "a photo of the dog"]


def save_with_odds(toy, folder, scale, bias):
    odds = {"logit_scale": np.log(scale), "logit_bias": bias}
    toy.tensors |= {name: np.array([value], np.float32) for name, value in odds.items()}
    return f"{toy.save(folder)}:float"


class World:
    """A model whose odds put the worst phrase's best picture between what is asked of one picture
    and of twelve."""

    def __init__(self, folder):
        toy = Checkpoint("siglip")
        self.photos = folder / "photos"
        self.photos.mkdir()
        paths = [save(self.photos / f"{i}.png", scene(i, SIDE, SIDE)) for i in range(PHOTOS)]
        pictures = np.array([toy.picture(Image.open(path)) for path in paths])
        cosines = {phrase: pictures @ toy.text(phrase) for phrase in PHRASES}
        self.absent, *_, self.present = sorted(PHRASES, key=lambda each: cosines[each].max())
        low, high = cosines[self.absent].max(), cosines[self.present].max()
        self.nearest = paths[cosines[self.absent].argmax()]
        scale = 3 / (high - low)  # log 12 is 2.5, and log 1,000 is 6.9
        self.model = save_with_odds(toy, folder / "model", scale, -11.2 + 1.2 - scale * low)


@pytest.fixture
def world(tmp_path, downloads):
    return World(tmp_path.resolve())


@pytest.fixture
def server(cli, world):
    with Server(cli, world.photos, "--model", world.model, "--no-browser") as server:
        server.wait_for_index()
        yield server


def test_the_bar_rises_with_the_number_of_pictures_searched(cli, world):
    cli("index", world.photos, "--model", world.model)
    assert "nothing seems to show" in cli.run("search", "--text", world.absent).stderr
    assert "unmatched" not in cli("search", "--text", world.present)
    search = quadrat.Collection(cli.collection).search
    for k in (1, PHOTOS):
        hits = search(text=[world.present, world.absent], k=k)
        assert (hits.unmatched, len(hits)) == ([world.absent], k)
    assert search(text=world.present, not_text=world.absent).unmatched == []
    assert search(text=world.absent, under=world.nearest).unmatched == []


@pytest.mark.usefixtures("downloads")
@pytest.mark.parametrize(("third_best", "is_found"), [(-8.9, True), (-9.1, False)])
def test_a_thing_is_found_if_many_pictures_fit_it_a_little(third_best, is_found, cli, tmp_path):
    toy = Checkpoint("siglip")
    paths = [save(tmp_path / f"{i}.png", scene(i, SIDE, SIDE)) for i in range(40)]
    cosines = np.sort([toy.picture(Image.open(path)) @ toy.text("green") for path in paths])
    scale = 1 / (cosines[-1] - cosines[-4])  # the best stays below the bar of 40 pictures, -7.5
    model = save_with_odds(toy, tmp_path / "model", scale, third_best - scale * cosines[-3])
    cli("index", *paths, "--model", model)
    assert ("unmatched" not in cli("search", "--text", "green")) == is_found


def test_shards_count_their_pictures_together(world, tmp_path):
    shards = Shards(InProcess(), tmp_path / "shards", 6)
    shards.index([world.photos], model=world.model)
    assert shards.search(text=[world.present, world.absent], k=1).unmatched == [world.absent]


def test_the_page_shows_the_nearest_only_when_asked(page, server, world):
    assert server.call("search", text=[world.absent])["unmatched"] == [world.absent]
    search_words(page, world.absent)
    expect(page.get_by_text("Nothing seems to match these words")).to_be_visible()
    expect(cards(page)).to_have_count(0)
    button(page, "Show the nearest anyway").click()
    expect(cards(page)).to_have_count(PHOTOS)
