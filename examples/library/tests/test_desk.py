from gateway.testing import Bot, calls


async def test_a_book_is_recalled_from_its_borrower_alone_even_after_a_restart():
    async with Bot(["library_pack"], packs={"library": {"loan_days": 7}}) as bot:
        ann, bob = bot.user("ann"), bot.user("bob")
        bot.model.script(calls("borrow", title="Dune"))

        turn = await ann.say("I'd like to borrow Dune")
        await bot.restart()
        await bot.advance(days=7)

        assert "Dune is yours" in turn.text and turn.model_calls == 1
        assert ann.texts[-1] == "Dune is due today."
        assert (await bob.say("/loans")).text == "You have no books."
