from tests.meaning.fetched import model_folder

__all__ = ["model_folder"]
