"""Finding model files, and reading each format into a Pipeline. ../kinds.py lists the readers.

finding files    places.py, hub.py, file_names.py, model_file.py
readers          byte_bpe.py, cpm.py, sentencepiece/, tekken.py, tiktoken/, tokenizer_json/,
                 wordpiece.py
single files     vocab_merges.py, vocab_txt.py, sapnous_files.py, jieba_files.py
settings         folder/, for tokenizer_config.json and its companions
"""
