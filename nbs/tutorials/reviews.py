"""Film reviews for the shipping tutorial, and a score on them. Model-written and model-labelled."""

import torch
from transformers import AutoTokenizer

NAME = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
tokenizer = AutoTokenizer.from_pretrained(NAME)

REVIEWS = [  # 1 is positive
    (1, "A delight."),
    (0, "The plot goes nowhere, and takes two and a half hours to get there."),
    (1, "Funny, warm and over far too soon."),
    (0, "Dull."),
    (1, "The last twenty minutes are as tense as anything I have seen in a cinema this year."),
    (0, "Even the dog looks bored."),
    (0, "A thriller whose every twist is announced by the music a full minute before it arrives."),
    (1, "She is wonderful in it."),
    (1, "It starts slowly, but by the end I cared about every one of these stubborn people."),
    (0, "Loud, long and empty."),
    (0, "The jokes were stale when the first film told them."),
    (1, "A small story, told with patience and a sharp eye for the way that families talk."),
    (0, "I checked my watch more often than the screen."),
    (1, "Gorgeous to look at."),
    (1, "The rare sequel that improves on the original."),
    (0, "A fine cast is wasted on a script that seems to have been assembled from trailers."),
    (1, "Go and see it."),
    (0, "The dialogue is wooden and the effects are worse."),
    (1, "I laughed until it hurt, and then, without any warning, it made me cry."),
    (0, "What a mess."),
    (0, "It wants to be a satire, a romance and a heist film, and it fails at all three."),
    (1, "A confident first film from a director worth following."),
    (1, "The songs are terrific."),
    (0, "Nothing in it feels true, from the accents to the rain to the tears at the station."),
    (1, "Clever without being cold."),
    (0, "The ending is an insult to anyone who stayed awake for it."),
    (0, "Save your money."),
    (1, "Two actors, one room and ninety minutes: it should not work, and it works beautifully."),
    (0, "A lazy remake that nobody asked for."),
    (1, "My children loved it, and so did I."),
    (1, "An honest, moving portrait of a town that the rest of the country has forgotten."),
    (0, "Painfully slow."),
    (1, "Every scene earns its place."),
    (0, "The camera shakes so much that I could not tell who was fighting, and did not care."),
    (0, "Not funny, not scary, not worth it."),
    (1, "A triumph."),
    (0, "The book deserved much better than this."),
    (1, "It trusts its audience, and rewards them with the most satisfying ending of the summer."),
    (1, "Never boring for a moment."),
    (0, "Pretty pictures cannot hide how little it has to say."),
    (0, "The villain explains his plan three times, and it makes less sense with each telling."),
    (1, "A charming, gentle comedy."),
    (0, "Forgettable."),
    (1, "The old formula, done with such skill and good humour that it feels new again."),
    (1, "Better than it has any right to be."),
    (0, "The leads have no chemistry at all."),
    (1, "I walked out smiling and bought a ticket for the next day."),
    (0, "A clumsy, sentimental film that mistakes shouting for drama."),
]


def batches(batch_size=1):
    """The reviews in order, each batch padded to its longest."""
    texts = [text for _, text in REVIEWS]
    options = {"padding": True, "return_tensors": "pt", "return_token_type_ids": False}
    starts = range(0, len(texts), batch_size)
    return [dict(tokenizer(texts[start : start + batch_size], **options)) for start in starts]


def accuracy(model, batch_size=1):
    """The share of the reviews that a torch model or an ONNX Runtime session gets right."""
    guesses = []
    for batch in batches(batch_size):
        if isinstance(model, torch.nn.Module):
            logits = model(**batch).logits
        else:
            (logits,) = model.run(None, {name: value.numpy() for name, value in batch.items()})
        guesses += logits.argmax(1).tolist()
    pairs = zip(guesses, REVIEWS, strict=True)
    return sum(guess == label for guess, (label, _) in pairs) / len(REVIEWS)
