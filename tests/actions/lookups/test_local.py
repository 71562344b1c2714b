import pytest


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("0.1 + 0.2", "0.3"),
        ("2 + 3 * (4 - 1) ^ 2", "29"),
        ("-2^2", "-4"),
        ("1,200 x 3", "3600"),
        ("15% of 80", "12"),
        ("80 + 10%", "88"),
        ("20% off 50", "40"),
        ("20 dollars off 50", "30"),
        ("$0.50 off 3", "2.5"),
        ("1/4 off 60", "45"),
        ("3/4 of 100", "75"),
        ("100 / 10% of 50", "20"),
        ("add 10% to 50", "55"),
        ("subtract 20% from 50", "40"),
        ("5 out of 20", "0.25"),
        ("15 is what percent of 60", "25"),
        ("a thousand million", "1000000000"),
        ("two hundred and five times three", "615"),
        ("three point five million divided by 7", "500000"),
        ("subtract 4 from 10", "6"),
        ("square root of 144", "12"),
        ("1/3", "0.3333333333"),
        ("5 miles in km", "8.04672"),
        ("212 degrees F to celsius", "100"),
        ("5 ft 10 in to cm", "177.8"),
        ("how many ounces are in 2 pounds", "32"),
        ("90 km/h in meters per second", "25"),
    ],
)
def test_sums(me, expression, value):
    assert me.do("calculate", expression=expression)["result"]["value"] == value


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("9^9^9^9", "too large"),
        ("99999999!", "too large"),
        ("1/0", "divides by zero"),
        ("sqrt(-4)", "real numbers"),
        ("3 kg in meters", "cannot convert"),
        ("20 dollars in euros", "exchange rates"),
        ("__import__('os').getcwd()", "do not understand"),
        ("(" * 200 + "1" + ")" * 200, "nested too deeply"),
        ("2 +", "missing a number"),
    ],
)
def test_a_sum_with_no_answer_says_why(me, expression, cause):
    assert cause in me.cannot(422, "calculate", expression=expression)["message"]


@pytest.mark.parametrize(
    ("args", "shown"),
    [
        ({}, "10:00 AM on Wed, Mar 7"),
        ({"place": "Mumbai"}, "8:30 PM on Wed, Mar 7"),
        ({"place": "pacific/auckland"}, "4:00 AM on Thu, Mar 8"),
        ({"place": "London", "date": "march 12 at 9am"}, "1:00 PM on Mon, Mar 12"),
        ({"date": "june 1"}, "Friday, June 1, 2035"),
    ],
)
def test_the_time_here_and_elsewhere(me, args, shown):
    assert shown in me.do("current_time", **args)["summary"]


def test_an_unknown_place_is_named(me):
    assert "Narnia" in me.cannot(404, "current_time", place="Narnia")["message"]


def test_a_day_is_told_with_how_far_off_it_is(me):
    assert (
        me.say("how many days until april 6")["response"]
        == "That is Friday, April 6, 2035, 30 days from today."
    )


@pytest.mark.parametrize("expression", ["split 90 four ways", "$90 split 4 ways"])
def test_a_bill_is_split_several_ways(me, expression):
    assert me.do("calculate", expression=expression)["result"]["value"] == "22.5"
