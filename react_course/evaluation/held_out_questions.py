"""The held-out half: questions that the agent is measured on and never tuned on."""

from react_course.evaluation.held_out_tools import (
    BED_LITRES,
    BOOKINGS,
    CARS,
    DAILY_RATES,
    PLANTS,
    RESERVATIONS,
    ROOMS,
)
from react_course.evaluation.scoring import Expected, NotFound, Number, Words
from react_course.evaluation.world import by_temp, chance, hours, pick, rains, temp, wind


def weather_questions() -> dict[str, dict[str, Expected]]:
    return {
        "temperature": {
            "Please check the temperature in Istanbul for me.": Number(temp("Istanbul")),
            "mexico city current temperature": Number(temp("Mexico City")),
            "hows the temperature in manila": Number(temp("Manila")),
            "About to go for a run in San Francisco, what's the temp outside?": Number(temp("San Francisco")),
            "Hi! How warm is Cape Town this morning, right now?": Number(temp("Cape Town")),
            "How hot is Lagos, Nigeria just now?": Number(temp("Lagos")),
        },
        "wind": {
            "whats the windspeed in buenos aires": Number(wind("Buenos Aires")),
            "Can you look up the current wind speed for Oslo, Norway?": Number(wind("Oslo")),
            "chicago wind right now": Number(wind("Chicago")),
            "Wind speed for Nairobi please": Number(wind("Nairobi")),
            "How breezy is Dubai at the moment, in km/h?": Number(wind("Dubai")),
            "How hard is the wind blowing in Paris?": Number(wind("Paris")),
        },
        "rain today": {
            "Is Tokyo getting any rain today?": rains("Tokyo"),
            "bengaluru rain today yes or no": rains("Bengaluru"),
            "How high is the chance that it rains in Dublin today?": Number(chance("Dublin")),
            "Should I expect showers in Sydney today?": rains("Sydney"),
            "% chance of rain buenos aires today": Number(chance("Buenos Aires")),
            "What's today's probability of rain for Amsterdam?": Number(chance("Amsterdam")),
        },
        "at an hour": {
            "will it be raining in bangkok at 8pm": rains("Bangkok", 20, 20),
            "Is rain expected in Madrid at 4pm?": rains("Madrid", 16, 16),
            "School pickup in Amsterdam is at 15:00. Will it rain then?": rains("Amsterdam", 15, 15),
            "How warm will Nairobi be at 3 this afternoon?": Number(temp("Nairobi", 15)),
            "Rain in Vancouver at 11 am today?": rains("Vancouver", 11, 11),
            "temp in cairo at noon": Number(temp("Cairo", 12)),
        },
        "tomorrow": {
            "Does tomorrow's forecast for Rome have rain in it?": rains("Rome", 24, 47),
            "any rain tmrw in jakarta?": rains("Jakarta", 24, 47),
            "I fly to Paris tomorrow. Will it be rainy there?": rains("Paris", 24, 47),
            "What will the temperature be in Delhi tomorrow at 2pm?": Number(temp("Delhi", 24 + 14)),
            "What will tomorrow's maximum temperature be in Accra?": Number(
                max(hours("Accra", "temperature_2m")[24:])
            ),
            "auckland tomorrow chance of rain": Number(chance("Auckland", 24, 47)),
        },
        "umbrella": {
            "Would you bring an umbrella if you were in Cairo today?": rains("Cairo"),
            "I'm in Madrid tomorrow, should I take an umbrella with me?": rains("Madrid", 24, 47),
            "Walking around Istanbul all day. Do I need to take an umbrella?": rains("Istanbul"),
            "need a raincoat in new york today?": rains("New York"),
            "do i need a brolly in dublin today": rains("Dublin"),
            "Should I pack an umbrella for London today?": rains("London"),
        },
        "arithmetic on a reading": {
            "whats the wind speed in berlin minus 8": Number(wind("Berlin") - 8),
            "tokyo temperature times 5": Number(temp("Tokyo") * 5),
            "Get the wind speed in Mumbai and halve it, please.": Number(wind("Mumbai") / 2),
            "What do you get if you add 12 to the temperature in Dublin?": Number(temp("Dublin") + 12),
            "What's twice the temperature in Mexico City?": Number(temp("Mexico City") * 2),
            "Divide the current temperature in Bengaluru by 4.": Number(temp("Bengaluru") / 4),
        },
        "unit conversion": {
            "How many degrees Fahrenheit is it in Los Angeles?": Number(temp("Los Angeles") * 1.8 + 32, 0.05),
            "Taking the boat out in Sydney. How many knots of wind are there?": Number(
                wind("Sydney") / 1.852, 0.05
            ),
            "I'm American, so Fahrenheit please: what's the temperature in Rome?": Number(
                temp("Rome") * 1.8 + 32, 0.05
            ),
            "What's the wind in Auckland in knots?": Number(wind("Auckland") / 1.852, 0.05),
            "Wind speed in Athens, in m/s please": Number(wind("Athens") / 3.6, 0.05),
            "tokyo temp in F": Number(temp("Tokyo") * 1.8 + 32, 0.05),
        },
        "comparing two cities": {
            "Is it warmer in Sydney or in Tokyo right now?": by_temp("Sydney", "Tokyo", True),
            "I'm in Accra and my friend is in Hanoi. Which city is warmer now?": by_temp(
                "Accra", "Hanoi", True
            ),
            "Which is colder at the moment: Chicago or Amsterdam?": by_temp("Chicago", "Amsterdam", False),
            "which has stronger wind, rome or dublin": pick(
                "Rome", "Dublin", wind("Rome"), wind("Dublin"), True
            ),
            "Between Nairobi and Lisbon, which city has the lower temperature now?": by_temp(
                "Nairobi", "Lisbon", False
            ),
            "Toronto vs Yakutsk, where is it colder?": by_temp("Toronto", "Yakutsk", False),
        },
        "difference of two cities": {
            "How far apart are the current temperatures in Lima and Vancouver?": Number(
                temp("Lima") - temp("Vancouver")
            ),
            "How much hotter is it in Bangkok than in Tokyo?": Number(temp("Bangkok") - temp("Tokyo")),
            "Flying from Oslo to Cairo. How much warmer is Cairo right now?": Number(
                temp("Cairo") - temp("Oslo")
            ),
            "How many degrees colder is Berlin than Mumbai at the moment?": Number(
                temp("Mumbai") - temp("Berlin")
            ),
            "What's the difference in temperature between Jakarta and Athens?": Number(
                temp("Jakarta") - temp("Athens")
            ),
            "By how many km/h is the wind in Amsterdam stronger than in Madrid?": Number(
                wind("Amsterdam") - wind("Madrid")
            ),
        },
        "averaging two cities": {
            "average wind speed of paris and istanbul": Number((wind("Paris") + wind("Istanbul")) / 2),
            "avg temp of dubai and dublin": Number((temp("Dubai") + temp("Dublin")) / 2),
            "What temperature is halfway between Nairobi's and Amsterdam's right now?": Number(
                (temp("Nairobi") + temp("Amsterdam")) / 2
            ),
            "Can you work out the mean temperature for Lagos and Lisbon right now?": Number(
                (temp("Lagos") + temp("Lisbon")) / 2
            ),
            "Mumbai and Oslo: what's their average temperature at the moment?": Number(
                (temp("Mumbai") + temp("Oslo")) / 2
            ),
            "I need the mean of the wind speeds in Auckland and Bangkok.": Number(
                (wind("Auckland") + wind("Bangkok")) / 2
            ),
        },
        "below zero": {
            "If Yakutsk warmed up by 10 degrees, what would the temperature be?": Number(
                temp("Yakutsk") + 10
            ),
            "how cold is toronto rn": Number(temp("Toronto")),
            "It looks freezing in Oslo. What's the actual temperature?": Number(temp("Oslo")),
            "montreal temperature multiplied by 3": Number(temp("Montreal") * 3),
            "What is half the temperature in Ulaanbaatar?": Number(temp("Ulaanbaatar") / 2),
            "What's the temperature in Beijing at the moment?": Number(temp("Beijing")),
        },
        "unknown place": {
            "temp in skrumbleby in fahrenheit": NotFound(),
            "weather in fnarrowick": NotFound(),
            "How windy is it in East Drazzlefield?": NotFound(),
            "What's the temperature in Grindlewhomp right now?": NotFound(),
            "Is it going to rain in Port Vexmoodle today?": NotFound(),
            "Off to Quillibrax tomorrow, should I pack an umbrella?": NotFound(),
        },
        "plain arithmetic": {
            "Work out (64 - 19) * 12": Number((64 - 19) * 12),
            "what is 17 cubed": Number(17**3),
            "Square root of 5329?": Number(5329**0.5),
            "how much is 35 percent of 860": Number(0.35 * 860),
            "What is 2,304 minus 879?": Number(2304 - 879),
            "912 / 16": Number(912 / 16),
        },
    }


def other_questions() -> dict[str, dict[str, Expected]]:
    return {
        "meeting rooms": {
            "How many people can sit in Juniper?": Number(ROOMS["Juniper"]["seats"]),
            "what floor is summit on": Number(ROOMS["Summit"]["floor"]),
            "What's the hourly rate for Quarry?": Number(ROOMS["Quarry"]["dollars_per_hour"]),
            "My booking number is 5144. Which room did I get?": Words(BOOKINGS["5144"]),
            "How many seats does the room for booking 5081 have?": Number(ROOMS[BOOKINGS["5081"]]["seats"]),
            "booking 5270, which floor do I go to?": Number(ROOMS[BOOKINGS["5270"]]["floor"]),
            "What would Lantern cost for 4 hours?": Number(ROOMS["Lantern"]["dollars_per_hour"] * 4),
            "How many seats do Summit and Quarry have between them?": Number(
                ROOMS["Summit"]["seats"] + ROOMS["Quarry"]["seats"]
            ),
            "We are 9 people in Quarry. How many seats will be empty?": Number(ROOMS["Quarry"]["seats"] - 9),
            "How many seats are there in Obsidian?": NotFound(),
        },
        "garden": {
            "How far apart should I plant kale?": Number(PLANTS["kale"]["spacing_cm"]),
            "days until radish is ready to harvest": Number(PLANTS["radish"]["days_to_harvest"]),
            "Which bed is the basil in?": Words(PLANTS["basil"]["bed"]),
            "How much water does Old Wall need a day?": Number(BED_LITRES["Old Wall"]),
            "How many litres a day does the bed with the kale need?": Number(
                BED_LITRES[PLANTS["kale"]["bed"]]
            ),
            "daily water for the bed where basil grows?": Number(BED_LITRES[PLANTS["basil"]["bed"]]),
            "How much water does Pondside need over 7 days?": Number(BED_LITRES["Pondside"] * 7),
            "How many more days does leek take to harvest than basil?": Number(
                PLANTS["leek"]["days_to_harvest"] - PLANTS["basil"]["days_to_harvest"]
            ),
            "Total daily water for Gatehouse and Old Wall together?": Number(
                BED_LITRES["Gatehouse"] + BED_LITRES["Old Wall"]
            ),
            "What spacing does rhubarb need?": NotFound(),
        },
        "car hire": {
            "What's the daily rate for a hatchback in summer?": Number(DAILY_RATES["hatchback"]["summer"]),
            "how many seats in the minivan": Number(CARS["minivan"]["seats"]),
            "How big is the boot of the estate?": Number(CARS["estate"]["boot_litres"]),
            "What kind of car is reservation MZR for?": Words(RESERVATIONS["MZR"]),
            "My reservation code is WLB. What range does my car have?": Number(
                CARS[RESERVATIONS["WLB"]]["range_km"]
            ),
            "winter price per day for the car on reservation KQT": Number(
                DAILY_RATES[RESERVATIONS["KQT"]]["winter"]
            ),
            "How much is a minivan for 6 days in winter?": Number(DAILY_RATES["minivan"]["winter"] * 6),
            "How much more per day does the estate cost in summer than in winter?": Number(
                DAILY_RATES["estate"]["summer"] - DAILY_RATES["estate"]["winter"]
            ),
            "I filled up the hatchback and drove 175 km. How much range is left?": Number(
                CARS["hatchback"]["range_km"] - 175
            ),
            "What does a limousine cost per day in summer?": NotFound(),
        },
    }
