"""The parser's work on one sentence is bounded, and what people really say stays inside the bound."""

LAMPS = ("spots", "worktop light", "left bedside lamp", "right bedside lamp", "hall light", "desk lamp", "patio lights")


async def test_a_repeated_phrase_is_given_up_and_a_long_request_is_not(world):
    stutter = await world.say("add milk " + "to the shopping list, " * 13)
    assert (stutter.speech, stutter.commanded) == ("Sorry, I didn't understand that.", {})
    groceries = "milk, eggs, bread, butter, cheese, plums, pears, rice, pasta, beans, salt, flour, jam and tea"
    assert "todo.shopping" in (await world.say(f"add {groceries} to the shopping list")).commanded
    for sentence in (
        f"toggle the {', the '.join(LAMPS[:-1])} and the {LAMPS[-1]}",
        " and ".join(f"toggle the {name}" for name in LAMPS),
    ):
        assert len((await world.say(sentence)).commanded) == len(LAMPS), sentence
    assert (await world.say("please please " * 4 + "toggle the desk lamp")).commanded == {"light.desk": 1}
