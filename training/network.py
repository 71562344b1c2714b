"""MiniLM with the context and the hints added to its input, and one linear layer over its output."""

import torch
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import BertModel

from sayso.understanding.decoding import WIDTH
from sayso.understanding.language import CONTEXTS
from sayso.understanding.words import HINTS

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


def load_tokenizer() -> Tokenizer:
    tokenizer = Tokenizer.from_file(hf_hub_download(ENCODER, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        # Dropout is slow on a CPU, and a few epochs of varied sentences do not overfit.
        self.encoder = BertModel.from_pretrained(
            ENCODER, add_pooling_layer=False, attention_probs_dropout_prob=0, hidden_dropout_prob=0
        )
        self.encoder.embeddings.word_embeddings.requires_grad_(False)
        size = self.encoder.config.hidden_size
        self.contexts = nn.Parameter(torch.zeros(len(CONTEXTS), size))
        self.hints = nn.Parameter(torch.zeros(len(HINTS), size))
        self.head = nn.Linear(size, WIDTH)

    def forward(self, pieces: Tensor, hints: Tensor, context: Tensor) -> Tensor:
        embeddings = self.encoder.embeddings
        positions = embeddings.position_embeddings.weight[: pieces.shape[1]]
        words = embeddings.word_embeddings(pieces) + positions + embeddings.token_type_embeddings.weight[0]
        extras = (hints[..., None] * self.hints).sum(dim=2) + self.contexts[context][:, None]
        padding = (pieces == 0)[:, None, None, :].float() * -1e4
        states = self.encoder.encoder(embeddings.LayerNorm(words) + extras, attention_mask=padding)
        scores: Tensor = self.head(states.last_hidden_state)
        return scores
