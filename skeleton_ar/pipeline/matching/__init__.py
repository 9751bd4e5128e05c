"""Compares what each person does with the examples that a model keeps."""
