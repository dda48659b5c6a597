"""How many sweeps a chain takes to forget where it was."""

import numpy as np


def correlation_time(series: np.ndarray) -> float:
    """Records for each effective draw, by Geyer's initial positive sequence. At least 1."""
    centred = series - series.mean()
    if len(series) < 4 or np.ptp(series) <= 1e-9 * np.abs(series).max():
        return 1.0
    spectrum = np.abs(np.fft.rfft(centred, 1 << (2 * len(series)).bit_length())) ** 2
    covariance = np.fft.irfft(spectrum)[: len(series) // 2 * 2]
    pairs = covariance.reshape(-1, 2).sum(axis=1) / covariance[0]
    positive = pairs[: np.argmax(np.append(pairs, 0) <= 0)]
    return max(float(2 * np.minimum.accumulate(positive).sum() - 1), 1.0)
