"""What the command line says to someone who is new to it."""

import pytest
from scenery import album


def test_help_is_the_same_by_any_route_and_fits_a_terminal(cli):
    assert cli.run("help").stdout == cli.run("--help").stdout
    assert cli.run("help").stdout in cli.error(status=2)
    for command in cli("help")["commands"]:
        text = cli.run("help", command["name"]).stdout
        assert text == cli.run(command["name"], "-h").stdout
        assert max(map(len, text.partition("Examples:")[0].splitlines())) <= 80
        assert all(f"  {flag['name']} " in text.replace("\n", " ") for flag in command["flags"])
        assert any(f"quadrat {command['name']}" in line for line in command["examples"])
    assert not cli.collection.exists()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("serch a.jpg", "there is no command 'serch'; did you mean search?"),
        ("help labelers", "did you mean labellers?"),
        ("a.jpg", "there is no command 'a.jpg'; see `quadrat help`"),
        ("--jsn info", "did you mean --json?"),
        ("index --tile_size=32", "there is no option --tile_size; did you mean --tile-size?"),
        ("classes --color red", "did you mean --colour?"),
        ("search a.jpg -n 5", "there is no option -n; see `quadrat help search`"),
        ("shots a.mp4 b.mp4", "shots does not expect 'b.mp4'"),
        ("search a.jpg --per-file some", '--per-file: "some" is not'),
        ("search a.jpg --among hits.csv", "hits.csv: is CSV; give what `search --json` wrote"),
        ("search a.jpg --csv --json", "choose one of"),
    ],
)
def test_a_slip_is_named_with_its_remedy(cli, line, message):
    assert message in cli.error(*line.split(), status=2)


def test_words_in_place_of_an_example_are_pointed_to_text(cli, tmp_path):
    cli("index", album(tmp_path / "photos", 1))
    assert "use --text" in cli.error("search", "sailing", "boat")
    assert "use --text" not in cli.error("search", "sailing.jpg")


def test_info_tells_a_missing_collection_from_an_empty_one(cli, tmp_path):
    assert "There is no collection in" in cli.run("info").stdout
    cli("index", album(tmp_path / "photos", 0), "--tiles", "--bands", "4,3,2", "--range", "0,0.5")
    lines = {" ".join(line.split()) for line in cli.run("info").stdout.splitlines()}
    assert {"Tile size 64", "Bands 4,3,2", "Range 0,0.5"} < lines


def test_list_takes_folders(cli, tmp_path):
    first, second = album(tmp_path / "first", 2), album(tmp_path / "second", 3, first_seed=2)
    cli("index", first, second)
    assert cli("list", second, "--limit", 1)["total"] == 3
    assert cli("list", second / "2.jpg")["total"] == 1
