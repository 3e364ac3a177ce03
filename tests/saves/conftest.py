from tests.text.conftest import saves as saves
