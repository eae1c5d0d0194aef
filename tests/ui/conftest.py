import pytest

from mcmc_ui.course import CHAPTERS
from mcmc_ui.result import compute


@pytest.fixture(scope="session")
def result_of():
    """All that a page would show for these settings, without a server."""

    def run(slug, **raw):
        topic = CHAPTERS[slug].topic
        settings, refused = topic.parse(raw)
        assert refused == {}
        return compute(topic, settings)

    return run
