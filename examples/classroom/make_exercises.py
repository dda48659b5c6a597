"""Write each exercise from its solution: python examples/classroom/make_exercises.py."""

import json
from pathlib import Path

FOLDER = Path(__file__).parent
PROMPTS = {"code": "# Your code here", "markdown": "*Your answer here.*"}


def exercise(solution):
    """The notebook without outputs, and with a prompt in each cell that is tagged "solution"."""
    notebook = json.loads(solution.read_text("utf-8"))
    for cell in notebook["cells"]:
        if "solution" in cell["metadata"].get("tags", []):
            cell.update(source=[PROMPTS[cell["cell_type"]]], metadata={})
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    return notebook


if __name__ == "__main__":
    for solution in sorted(FOLDER.glob("solutions/*.ipynb")):
        text = json.dumps(exercise(solution), indent=1, ensure_ascii=False)
        (FOLDER / solution.name).write_text(text + "\n", "utf-8")
