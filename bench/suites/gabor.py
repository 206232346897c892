"""The band-limited Gabor bank against the same bank by full-size FFTs in SciPy."""

import numpy as np
import scipy.fft
from numpy.typing import NDArray

from bench.harness import Report, data, duration, median_seconds
from bench.native_features import (
    TILE,
    Floats,
    gabor_moments,
    picture_vector,
    read,
    tile_corners,
    tile_vectors,
)

BATCH = 2  # tiles a call; more overflow the cache and slow SciPy down


def filters() -> Floats:
    """Manjunath and Ma's Eq. 1 to 4, for 5 scales from 0.4 to 0.05 and 6 orientations."""
    ratio, top, ln4 = 8**0.25, 0.4, np.log(4)
    sigma_u = (ratio - 1) * top / ((ratio + 1) * np.sqrt(ln4))
    sigma_v = np.tan(np.pi / 12) * (top - ln4 * sigma_u**2 / top)
    sigma_v /= np.sqrt(ln4 - (ln4 * sigma_u / top) ** 2)
    x, y = np.meshgrid(scipy.fft.fftfreq(TILE), scipy.fft.fftfreq(TILE))
    bank = []
    for scale in range(5):
        for angle in np.arange(6) * np.pi / 6:
            u = ratio**scale * (x * np.cos(angle) + y * np.sin(angle))
            v = ratio**scale * (y * np.cos(angle) - x * np.sin(angle))
            bank.append(np.exp(-(((u - top) / sigma_u) ** 2 + (v / sigma_v) ** 2) / 2))
    # The periodic component's spectrum is the Laplacian's divided by this; DC is left out.
    divisor = 2 * np.cos(2 * np.pi * x) + 2 * np.cos(2 * np.pi * y) - 4
    divisor[0, 0] = np.inf
    gains: Floats = np.where(np.array(bank) > 1e-7, bank / divisor, 0).astype(np.float32)
    return gains


def scipy_moments(tiles: Floats, bank: Floats) -> NDArray[np.float64]:
    padded = np.pad(tiles, ((0, 0), (1, 1), (1, 1)), mode="edge")
    laplacian = np.diff(padded[:, 1:-1], 2, axis=2) + np.diff(padded[:, :, 1:-1], 2, axis=1)
    out = np.empty((len(tiles), 60))
    for first in range(0, len(tiles), BATCH):
        spectra = scipy.fft.fft2(laplacian[first : first + BATCH])[:, None] * bank
        magnitudes = np.abs(scipy.fft.ifft2(spectra, overwrite_x=True)).reshape(-1, 30, TILE**2)
        means = magnitudes.mean(axis=2)
        variances = np.vecdot(magnitudes, magnitudes) / TILE**2 - means**2
        out[first : first + BATCH] = np.hstack([means, np.sqrt(variances.clip(0))])
    return out


def run(report: Report) -> None:
    pictures = [read(path) for path in sorted(data("ucmerced").glob("*/*"))[::25]]
    corners = [tile_corners(picture.size, TILE) for picture in pictures]
    luma = np.array([0.299, 0.587, 0.114], np.float32)
    tiles = np.array(
        [
            np.asarray(picture)[y : y + TILE, x : x + TILE] @ luma
            for picture, places in zip(pictures, corners, strict=True)
            for x, y in places
        ]
    )
    bank = filters()

    def native() -> Floats:
        return np.vstack(list(map(gabor_moments, pictures, corners)))

    ours, peer = median_seconds(native, lambda: scipy_moments(tiles, bank))
    report.speedup("Gabor moments of a 64-pixel tile", ours / len(tiles), peer / len(tiles), 5)
    errors = 100 * np.abs(native() / scipy_moments(tiles, bank) - 1)
    for name, part in (("means", errors[:, :30]), ("deviations", errors[:, 30:])):
        report.row(f"Error of the {name}: median", f"{np.median(part):.2g}%")
        report.at_most(f"Error of the {name}: 99th percentile", np.percentile(part, 99), 1, "%")
        report.at_most(f"Error of the {name}: largest", part.max(), 1, "%")
        report.row(f"Error of the {name}: over 1%", f"{np.sum(part > 1)} of {part.size:,}")

    per_tile, per_picture = median_seconds(
        lambda: list(map(tile_vectors, pictures, corners)),
        lambda: list(map(picture_vector, pictures)),
    )
    report.row("All features of a 64-pixel tile", duration(per_tile / len(tiles)))
    report.row("All features of a 256-pixel picture", duration(per_picture / len(pictures)))
