from tests.matching.meaning.fetched import model_folder

__all__ = ["model_folder"]
