"""The in-process back end: GGUF models on llama.cpp."""
