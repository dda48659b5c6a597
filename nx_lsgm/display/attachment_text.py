"""Text summaries of degree distributions and attachment."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..results.attachment import Attachment, AttachmentKernel
    from ..results.power_law import DegreeTest, PowerLaw


def describe_power_law(fit: PowerLaw) -> str:
    text = (
        f"A power law fitted to the {fit.n_tail:,} of {fit.n:,} positive degrees from {fit.xmin} "
        f"up has exponent {fit.alpha:.2f} (standard error {fit.se:.2g})"
    )
    if not fit.draws:
        return f"{text}."
    outcome = "ruled out" if fit.pvalue < 0.1 else "not ruled out"
    return f"{text}, and is {outcome} at the 10% level (p = {fit.pvalue:.2g})."


def power_law_summary(fit: PowerLaw) -> str:
    table = fit.comparisons[["log_ratio", "pvalue", "favors"]].to_string(
        formatters={"log_ratio": "{:.2f}".format, "pvalue": "{:.2g}".format}, index_names=False
    )
    notes = [f"{name}: {reason}" for name, reason in fit.comparisons.attrs["undefined"].items()]
    heading = "Rivals on the same tail (a positive log ratio favors the power law):"
    return "\n".join([describe_power_law(fit), "", heading, table, *notes])


def describe_pvalue(pvalue: float) -> str:
    return f"p = {pvalue:.2g}" if pvalue >= 1e-300 else "p < 1e-300"


def degree_test_summary(test: DegreeTest) -> str:
    return (
        f"Degrees of {test.n:,} nodes against a power law with exponent {test.gamma:.2f}: "
        f"chi-square {test.statistic:.2f}, df {test.df}, {describe_pvalue(test.pvalue)}.\n"
        f"On shares (descriptive only, not a test): {test.shares_statistic:.2f} "
        f"at exponent {test.shares_gamma:.2f}."
    )


def describe_kernel(kernel: AttachmentKernel) -> str:
    low, high = kernel.conf_int()
    return (
        f"The rate of new ties goes as {kernel_base(kernel)} to the power {kernel.exponent:.2f} "
        f"(95% interval {low:.2f} to {high:.2f}; 0 is uniform, 1 is linear), "
        f"from {kernel.events:,} ties gained."
    )


def kernel_base(kernel: AttachmentKernel) -> str:
    name = "degree" if kernel.degree == "total" else f"{kernel.degree}-degree"
    return f"({name} + {kernel.offset:g})" if kernel.offset else name


def attachment_summary(found: Attachment) -> str:
    lines = [f"Preferential attachment: {found.verdict}. {found.reason}"]
    return "\n".join(lines + [f"- {line}" for line in found.evidence])
