"""How nbval compares the notebooks in solutions/ with a fresh run."""


def pytest_collectstart(collector):
    # Whatever has an HTML form has a plain one too, which is compared.
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("text/html",)
