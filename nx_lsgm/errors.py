"""The errors and warnings that the package raises."""

import os
import sys
import warnings

__all__ = [
    "ConvergenceWarning",
    "DataWarning",
    "DegeneracyWarning",
    "IdentificationWarning",
    "InputError",
    "LSGMError",
    "LSGMWarning",
    "NotEstimableError",
    "PersistenceWarning",
    "PhaseWarning",
    "TooLargeError",
    "UndefinedError",
]


class LSGMError(ValueError):
    """Base of every error that the user can mend. The message names the cause and the remedy."""


class InputError(LSGMError):
    """A graph, file, table or option is not usable as given."""


class UndefinedError(LSGMError):
    """The measure has no value on this graph."""


class NotEstimableError(LSGMError):
    """The data cannot determine the model: separation, collinear terms, no ties or all ties."""


class TooLargeError(LSGMError, MemoryError):
    """The job is past a stated limit, or would not fit in memory."""


class LSGMWarning(UserWarning):
    """Base of every warning of this package."""


class DataWarning(LSGMWarning):
    """Part of the input was merged or left out."""


class ConvergenceWarning(LSGMWarning):
    """A search did not settle, or a chain mixed too slowly."""


class DegeneracyWarning(LSGMWarning):
    """The model simulates networks that are far emptier or fuller than it describes."""


class IdentificationWarning(LSGMWarning):
    """The data do not single out one value of a parameter."""


class PhaseWarning(LSGMWarning):
    """The model has several phases, and a chain stays in the one where it starts."""


class PersistenceWarning(LSGMWarning):
    """Ties persist across periods, which the model treats as independent."""


def warn(message: str, category: type[LSGMWarning]) -> None:
    """Warn at the user's own line, however deep in the package the trouble is found."""
    package = os.path.dirname(__file__) + os.sep
    frame, level = sys._getframe(), 1
    while frame.f_back is not None and frame.f_code.co_filename.startswith(package):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)
