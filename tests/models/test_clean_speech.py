"""What a model writes, and what of it is spoken."""

import asyncio
import json
import random
import re

import pytest

from agenthub.language.catalogue import Languages
from agenthub.wording.claims import claims
from agenthub.wording.cleaning import Sentences, clean
from rig.scripted_model import says
from tests.support.voice import speech_of, voice_of

PROSE = {
    "It is 3.5 degrees. Dr. No is here! Is he?": ["It is 3.5 degrees.", "Dr. No is here!", "Is he?"],
    "Nimm z. B. den 3. Stock. Heute ist Montag, 3. Mai.": ["Nimm z. B. den 3. Stock.", "Heute ist Montag, 3. Mai."],
    "It is 21 °C. It was 19. Eggs, etc. are in.": ["It is 21 °C.", "It was 19.", "Eggs, etc. are in."],
    "3 * 4 is 12, 5 < 7, and snake_case light(s) stay.": ["3 * 4 is 12, 5 < 7, and snake_case light(s) stay."],
    '"Really?" he said. Well... maybe.': ['"Really?" he said.', "Well... maybe."],
    "你好。「是吗？」好": ["你好。", "「是吗？」", "好"],
    "नमस्ते। आप कैसे हैं? هل أنت بخير؟ نعم": ["नमस्ते।", "आप कैसे हैं?", "هل أنت بخير؟", "نعم"],
    "1.": ["1."],
    "3. Two are upstairs.": ["3.", "Two are upstairs."],
    "## Plan\n> **Buy** _these_ `now`:\n- milk\n* [x] eggs": ["Plan.", "Buy these now:", "milk.", "eggs."],
    "1. **Boil** it\n2. Wait\n\n---\nEnjoy": ["Boil it.", "Wait.", "Enjoy"],
    "| Room | Heat |\n|---|:-:|\n| Hall | 19 |": ["Room, Heat.", "Hall, 19."],
    "Run this:\n```sh\nls -l\n```\nThat is all.": ["Run this:", "That is all."],
    '<p>Salt &amp; <b class="a">pepper</b></p><!-- a > b -->Oil<br/>': ["Salt & pepper.", "Oil."],
    "Nice! 😀 A 👨‍👩‍👧 family ❤️ in 🇩🇪 :smile:.": ["Nice!", "A family in."],
    "See [the docs](http://a.test/New_York_(state)) [1]. ![A cat](c.png)": ["See the docs.", "A cat"],
    "Look (https://a.test/New_York?b=1.c), www.a.test <http://a.test> here.": ["Look, here."],
    "<|im_start|>assistant\nHello.<|im_end|></s>": ["Hello."],
    '<think>Easy. {"a": 1}</think>Yes. <THINKING>Hm.</THINKING> No. <reasoning>Never. Closed': ["Yes.", "No."],
    "so I say hello</think>Hello. <thi": ["Hello."],
    "<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant<|channel|>final<|message|>Hi.": ["Hi."],
}
ARGUMENTS = {"devices": ["Desk } Lamp. Now"]}
CALL = json.dumps({"name": "light_set", "arguments": ARGUMENTS})
CALLS = {
    f"<tool_call>\n{CALL}\n</tool_call>": 1,
    f"<tool_call>{CALL}": 1,
    f"[TOOL_CALLS] [{CALL}, {CALL}]": 2,
    f"<|python_tag|>{CALL.replace('arguments', 'parameters')}": 1,
    f"```json\n{CALL}\n```": 1,
    f"[\n  {CALL}\n]": 1,
    CALL: 1,
    json.dumps({"tool_calls": [{"function": {"name": "light_set", "arguments": json.dumps(ARGUMENTS)}}]}): 1,
    CALL[:-9]: 0,
    CALL.replace('"', "'"): 0,
    f"light_set: {json.dumps(ARGUMENTS)}": 0,
    f"<function=light_set>{json.dumps(ARGUMENTS)}</function>": 0,
    '<invoke name="light_set"><parameter name="devices">Desk</parameter></invoke>': 0,
    "Calling functions.light_set(devices=['Desk :) Lamp'])": 0,
    '[`search(query="lamps")`]': 0,
    "```python\nlight_set(devices='Desk')\n```": 0,
}


def read(chunks):
    sentences = Sentences()
    spoken = [sentence for chunk in chunks for sentence in sentences.feed(chunk)] + sentences.end()
    return spoken, sentences.wrote_a_call, sentences.written_calls


@pytest.mark.parametrize(("text", "spoken"), PROSE.items())
def test_only_prose_comes_out_in_whole_sentences(text, spoken):
    assert read([text]) == read(text) == (spoken, False, [])
    assert clean(text) == " ".join(spoken)


@pytest.mark.parametrize(("text", "well_formed"), CALLS.items())
def test_a_call_written_as_text_is_noticed_and_never_comes_out(text, well_formed):
    spoken, wrote_a_call, calls = read(f"Okay. {text}")
    assert (spoken, wrote_a_call) == (["Okay."], True)
    assert [(call.name, json.loads(call.arguments)) for call in calls] == [("light_set", ARGUMENTS)] * well_formed
    assert len({call.id for call in calls}) == well_formed


def test_a_sentence_comes_out_as_soon_as_it_is_certain():
    sentences = Sentences()
    chunks = ("It is 3.", "5 now.", " ", "Ask Dr. ", "No\n", "好。", "好")
    assert list(map(sentences.feed, chunks)) == [[], [], ["It is 3.5 now."], [], ["Ask Dr. No."], [], ["好。"]]


def test_every_chunking_gives_the_same_result():
    chance, samples = random.Random(4), [*PROSE, *CALLS]
    for _ in range(1000):
        parts = [one[chance.choice((0, 0, chance.randrange(len(one)))) :] for one in chance.sample(samples, 3)]
        text = chance.choice(("", " ", "\n")).join(parts)
        cuts = sorted(chance.choices(range(len(text)), k=chance.randint(1, 40)))
        whole = read([text])
        assert read(text[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)) == whole, text
        assert all(sentence and sentence == sentence.strip() for sentence in whole[0]), text


@pytest.mark.parametrize(
    ("language", "sentence", "is_claim"),
    [
        ("en", "Done!", True),
        ("en", "Sure, turning on the lamp.", True),
        ("en", "No problem, I’ve turned it off as you asked.", True),
        ("en", "I couldn't find the fan but I turned on the lamp.", True),
        ("en", "Done, anything else?", True),
        ("en", "The pasta is done after ten minutes.", False),
        ("en", "Nothing has been turned on.", False),
        ("en", "I haven't turned it on.", False),
        ("en", "Do you think I turned it on?", False),
        ("en", "If I turned it off, would that help?", False),
        ("de", "Ich habe Küche, Flur und Bad eingeschaltet.", True),
        ("de", "Ich habe das Licht nicht eingeschaltet.", False),
        ("de", "Ich schalte das Licht nicht ein.", False),
        ("de", "Ich habe keine Ahnung.", False),
        ("es", "Enciendo la luz, ¿algo más?", True),
        ("es", "No he encendido la luz.", False),
        ("es", "¿Enciendo la luz, o no?", False),
        ("fr", "J'ai allumé la lampe.", True),
        ("fr", "Rien n'a été allumé.", False),
        ("nl", "Ik zet het licht aan.", True),
        ("nl", "Ik zet het licht niet aan.", False),
    ],
)
async def test_claims_are_told_from_denials_and_questions(language, sentence, is_claim):
    assert claims(sentence, (await Languages().first_of(language)).vocabulary) is is_claim


async def test_a_stream_is_cleaned_across_chunks_and_spoken_as_it_arrives(thinking, model):
    gate = asyncio.Event()
    start = ("<thi", "nk>A book.</th", "ink>*", "*Herman", " Melville*", "* wrote it. 🐋 ")
    model.script(says(*start, gate, "See [the li", "brary](htt", "ps://a.test/b).<|im_", "end|>"))
    async with voice_of(thinking.hub) as voice, voice.socket() as socket:
        await socket.send_json({"text": "who wrote Moby Dick"})
        frames = [await socket.receive_json()]
        assert speech_of(frames).strip() == "Herman Melville wrote it."
        gate.set()
        while not frames[-1]["done"]:
            frames.append(await socket.receive_json())
    assert speech_of(frames) == "Herman Melville wrote it. See the library."


async def test_a_call_written_as_text_is_never_read_aloud(thinking, model):
    for text in CALLS:
        model.default = says(*(text[at : at + 5] for at in range(0, len(text), 5)))
        answer = await thinking.say("make it easier to read at my desk")
        assert answer.speech, text
        assert not re.search(r"[][{}<>_`=]|devices|query|arguments", answer.speech), (text, answer.speech)
