import os
import pickle
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import quadrat
from quadrat import VectorIndex

DIM = 24


def make_vectors(count, dim=DIM, seed=0):
    random = np.random.default_rng(seed)
    mixing = np.random.default_rng(1).standard_normal((dim, dim)) / np.arange(1, dim + 1)[:, None]
    return (random.standard_normal((count, dim)) @ mixing).astype(np.float32)


VECTORS = make_vectors(6000)
QUERIES = make_vectors(7, seed=2)


@pytest.fixture(scope="module")
def index():
    return VectorIndex(VECTORS)


def brute_force(vectors, query, k, weights=None, allowed=None):
    differences = vectors.astype(float) - query
    weights = np.ones(len(query)) if weights is None else np.asarray(weights, float)
    weighted = differences * weights if weights.ndim == 1 else differences @ weights
    dist2 = (weighted * differences).sum(1)
    ids = np.argsort(dist2, kind="stable")
    ids = (ids if allowed is None else ids[allowed[ids]])[:k]
    return dist2[ids], ids


def assert_same(found, expected):
    np.testing.assert_array_equal(found[1], expected[1])
    np.testing.assert_allclose(found[0], expected[0], rtol=1e-7)


def metrics():
    random = np.random.default_rng(3)
    rows = random.standard_normal((DIM + 5, DIM))
    return {
        "euclidean": None,
        "weights": random.lognormal(size=DIM),
        "zero weights": random.integers(0, 2, DIM),
        "matrix": np.linalg.inv(rows.T @ rows),
        "singular matrix": rows[:5].T @ rows[:5],
        "diagonal matrix": np.diag(random.random(DIM)),
    }


@pytest.mark.parametrize("bits", [None, *range(2, 17)])
def test_every_metric_equals_numpy(bits):
    index = VectorIndex(VECTORS, bits=bits)
    for weights in metrics().values():
        for query in QUERIES[:3]:
            found = index.search(query, k=20, weights=weights)
            assert_same(found, brute_force(VECTORS, query, 20, weights))


def test_a_batch_equals_its_queries(index):
    weights = metrics()["matrix"]
    previous = index.search(QUERIES, 9)[1]
    dist2, ids = index.search(QUERIES, 9, weights=weights, previous=previous, threads=2)
    assert dist2.shape == ids.shape == (len(QUERIES), 9)
    for row, query in enumerate(QUERIES):
        assert_same((dist2[row], ids[row]), brute_force(VECTORS, query, 9, weights))
    assert index.search(QUERIES[:0], 9)[1].shape == (0, 9)


@pytest.mark.parametrize("threads", [1, 2])
def test_a_large_batch_on_shapeless_vectors_equals_numpy(tmp_path, threads):
    random = np.random.default_rng(4)
    vectors = random.standard_t(3, (5000, DIM)).astype(np.float32)
    VectorIndex(vectors[:4500]).save(tmp_path / "index")
    index = VectorIndex.load(tmp_path / "index")
    index.add(vectors[4500:])
    index.remove(range(0, 5000, 7))
    present = np.arange(5000) % 7 > 0
    queries = vectors[::40] * 1.5
    for weights in metrics().values():
        dist2, ids, stats = index.search(queries, 9, weights=weights, threads=threads, stats=True)
        assert "name='products'" in repr(stats[-1])
        for row, query in enumerate(queries):
            assert_same((dist2[row], ids[row]), brute_force(vectors, query, 9, weights, present))


def test_a_batch_leaves_to_the_layers_what_products_cannot_tell_apart():
    random = np.random.default_rng(5)
    vectors = random.standard_normal((20_000, DIM), np.float32)
    vectors[:5000] += 1e4  # so far from most queries that 16 bits see one point
    queries = np.vstack([vectors[-60:], vectors[:3]]) + 0.1
    dist2, ids, stats = VectorIndex(vectors).search(queries, 5, threads=1, stats=True)
    assert [each.layers[0].name for each in stats[-4:]] == ["products", "boxes", "boxes", "boxes"]
    for row, query in enumerate(queries):
        assert_same((dist2[row], ids[row]), brute_force(vectors, query, 5))


def test_a_pickle_keeps_vectors_and_removals():
    index = VectorIndex(VECTORS)
    index.remove(3)
    copy = pickle.loads(pickle.dumps(index))
    assert_same(copy.search(VECTORS[:9]), index.search(VECTORS[:9]))
    np.testing.assert_array_equal(copy.vectors([[5, 1]]), VECTORS[[[5, 1]]])
    np.testing.assert_array_equal(copy.vectors(7), VECTORS[7])
    with pytest.raises(ValueError, match="no vector -1"):
        copy.vectors([-1])


def test_save_replaces_no_file_but_an_index(index, tmp_path):
    (notes := tmp_path / "notes.csv").write_text("a,b")
    with pytest.raises(quadrat.Error, match="not a vector index"):
        index.save(notes)
    assert notes.read_text() == "a,b"


def test_threads_share_one_query_on_a_large_index():
    vectors = make_vectors(400_000, 64)
    index = VectorIndex(vectors, bits=16)
    for query in make_vectors(3, 64, seed=4):
        assert_same(index.search(query, 50, threads=2), brute_force(vectors, query, 50))


def test_previous_never_filters(index):
    allowed = np.arange(len(VECTORS)) % 3 == 0
    nearest = index.search(QUERIES[0])[1]
    for previous in (nearest, [nearest[0]] * 20, [-1, 10**9], [], range(100)):
        found = index.search(QUERIES[0], previous=previous, allowed=allowed)
        assert_same(found, brute_force(VECTORS, QUERIES[0], 20, allowed=allowed))


def test_ties_go_by_id_and_missing_places_are_padded():
    dist2, ids = VectorIndex([[1, 0], [0, 1], [0, 0], [-1, 0]]).search([0, 0], k=6)
    assert ids.tolist() == [2, 0, 1, 3, -1, -1]
    assert dist2.tolist() == [0, 1, 1, 1, np.inf, np.inf]
    assert VectorIndex(np.empty((0, 2))).search([0, 0], k=2)[1].tolist() == [-1, -1]


def test_within_is_squared_and_inclusive(index):
    dist2, ids = index.search(QUERIES[0], 20)
    assert index.search(QUERIES[0], 20, within=dist2[4])[1].tolist() == [*ids[:5], *[-1] * 15]


@pytest.mark.parametrize("dtype", [np.uint8, np.int64, np.float16, np.float64, ">f4"])
def test_takes_any_real_type_and_layout(dtype):
    values = np.random.default_rng(5).integers(0, 200, (600, 10))
    array = np.asfortranarray(values.astype(dtype))[::-2, ::2]
    array.flags.writeable = False
    found = VectorIndex(array).search(array[7], 10)
    assert_same(found, brute_force(values[::-2, ::2], array[7].astype(float), 10))


def test_keeps_its_own_copy():
    vectors = VECTORS.copy()
    index = VectorIndex(vectors)
    vectors[:] = 0
    assert_same(index.search(QUERIES[0]), brute_force(VECTORS, QUERIES[0], 20))


def test_stats_follow_the_vectors_through_the_layers(index):
    *_, (fine,) = index.search(QUERIES[0], stats=True)
    *_, (coarse,) = VectorIndex(VECTORS, bits=2).search(QUERIES[0], stats=True)
    assert [layer.name for layer in fine.layers] == ["boxes", "principal axes", "codes", "vectors"]
    assert (fine.layers[0].vectors_in, fine.layers[-1].vectors_kept) == (len(VECTORS), 20)
    assert 20 <= fine.visits <= fine.candidates < coarse.candidates < len(VECTORS)


def test_fewer_bits_take_less_memory():
    vectors = make_vectors(20_000, 60)
    sizes = [VectorIndex(vectors, bits=bits).code_bytes for bits in range(2, 9)]
    assert all(np.diff(sizes) > 0)
    assert sizes[2] < vectors.nbytes / 4


def test_changes_outlive_saving_over_the_loaded_file(tmp_path):
    path = tmp_path / "vectors.index"
    VectorIndex(VECTORS[:4000], bits=4).save(path)
    index = VectorIndex.load(str(path))
    assert index.add(VECTORS[4000:]).tolist() == list(range(4000, 6000))
    gone = index.search(QUERIES[0], 5)[1]
    index.remove(gone)
    index.save(path)
    expected = brute_force(VECTORS, QUERIES[0], 20, allowed=~np.isin(np.arange(6000), gone))
    for each in (index, VectorIndex.load(path)):
        assert (len(each), each.next_id, each.dim) == (5995, 6000, DIM)
        assert_same(each.search(QUERIES[0]), expected)


def test_load_notices_damage(index, tmp_path):
    path = tmp_path / "vectors.index"
    index.save(path)
    good = path.read_bytes()
    altered = good[:-9] + bytes([good[-9] ^ 1]) + good[-8:]
    for content, cause in ((good[:-1], "cut short"), (altered, "changed"), (b"x" * 99, "not a")):
        path.write_bytes(content)
        with pytest.raises(quadrat.Error, match=f"vectors.index: .*{cause}"):
            VectorIndex.load(path)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"query": np.zeros(DIM + 1)}, "query: expected shape"),
        ({"query": [np.zeros(DIM), np.full(DIM, np.nan)]}, "row 1, column 0 is not finite"),
        ({"query": np.zeros(DIM, complex)}, "real numbers"),
        ({"k": 0}, "k: "),
        ({"weights": np.ones(3)}, "weights: expected shape"),
        ({"weights": -np.ones(DIM)}, "weight 0 is negative"),
        ({"weights": np.ones((DIM, DIM)) - 0.5 * np.eye(DIM)}, "indefinite"),
        ({"weights": np.tri(DIM)}, "not symmetric"),
        ({"allowed": [True]}, "allowed: expected shape"),
        ({"allowed": np.arange(len(VECTORS))}, "not a list of ids"),
        ({"previous": [0.5]}, "previous: expected integers"),
        ({"within": np.nan}, "within"),
        ({"threads": -1}, "threads"),
    ],
)
def test_search_refuses_bad_input_by_name(index, options, message):
    with pytest.raises(ValueError, match=message):
        index.search(**{"query": QUERIES[0], **options})


def test_building_and_changing_refuse_bad_input_by_name(index):
    for action, message in (
        (lambda: VectorIndex([[0, 1], [2, np.inf]]), "row 1, column 1 is not finite"),
        (lambda: VectorIndex([0, 1]), "expected shape"),
        (lambda: VectorIndex(np.zeros((3, 0))), "dimensions"),
        (lambda: VectorIndex(VECTORS, bits=1), "bits"),
        (lambda: VectorIndex(VECTORS, blocks=[4, 4]), "add up to 8"),
        (lambda: index.add(np.full(DIM, np.nan)), "not finite"),
        (lambda: index.remove([0, len(VECTORS)]), "no vector 6000"),
    ):
        with pytest.raises(ValueError, match=message):
            action()
    assert len(index) == len(VECTORS)


def test_searches_see_each_add_whole():
    index = VectorIndex(VECTORS[:500])
    possible = {
        tuple(brute_force(VECTORS[:end], QUERIES[0], 20)[1]) for end in range(500, 6001, 500)
    }
    with ThreadPoolExecutor(3) as pool:
        adding = pool.submit(lambda: [index.add(part) for part in np.split(VECTORS[500:], 11)])
        answers = set(pool.map(lambda _: tuple(index.search(QUERIES[0])[1]), range(2000)))
        adding.result()
    assert answers <= possible


@pytest.mark.timeout(60)
@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_stops_a_search_that_would_take_minutes(threads):
    vectors = np.ones((200_000, 4), np.float32)  # all tied, so each query measures every one
    index = VectorIndex(vectors)
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        index.search(vectors, 1, threads=threads)
    assert index.search(vectors[0], 1)[1] == [0]
