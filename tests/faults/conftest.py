from tests.daemon.conftest import rig  # noqa: F401
