"""What commands ask of the pipeline. Each module has `answer(query, **arguments)`."""
