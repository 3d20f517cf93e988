"""The textbook: one algorithm a file, each with a worked example. pipeline/ makes stages of them.

    byte-level BPE    split.py, byte_alphabet.py, merge.py, merge_singly.py
    SentencePiece     normalize.py, character_map.py, merge_by_score.py, unigram.py
    WordPiece         wordpiece.py
    Chinese           jieba_cut.py, jieba_route.py, jieba_hmm.py, space_filter.py
    Unicode           unicode_forms.py, graphemes.py, utf8_stream.py
    any model         added_tokens.py, trie.py
    training          train_bpe.py, train_wordpiece.py, train_unigram.py

None of them knows about files, stages or the C core. merge.py is a good place to start.
"""
