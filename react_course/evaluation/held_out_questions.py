"""The held-out half of the weather questions, which the agent is measured on and never tuned on."""

from react_course.evaluation.scoring import Expected, NotFound, Number
from react_course.evaluation.world import by_temp, chance, hours, pick, rains, temp, wind


def weather_questions() -> dict[str, dict[str, Expected]]:
    return {
        "temperature": {
            "Please check the temperature in Istanbul for me.": Number(temp("Istanbul"), unit="°C"),
            "mexico city current temperature": Number(temp("Mexico City"), unit="°C"),
            "hows the temperature in manila": Number(temp("Manila"), unit="°C"),
            "About to go for a run in San Francisco, what's the temp outside?": Number(
                temp("San Francisco"), unit="°C"
            ),
            "Hi! How warm is Cape Town this morning, right now?": Number(temp("Cape Town"), unit="°C"),
            "How hot is Lagos, Nigeria just now?": Number(temp("Lagos"), unit="°C"),
        },
        "wind": {
            "whats the windspeed in buenos aires": Number(wind("Buenos Aires"), unit="km/h"),
            "Can you look up the current wind speed for Oslo, Norway?": Number(wind("Oslo"), unit="km/h"),
            "chicago wind right now": Number(wind("Chicago"), unit="km/h"),
            "Wind speed for Nairobi please": Number(wind("Nairobi"), unit="km/h"),
            "How breezy is Dubai at the moment, in km/h?": Number(wind("Dubai"), unit="km/h"),
            "How hard is the wind blowing in Paris?": Number(wind("Paris"), unit="km/h"),
        },
        "rain today": {
            "Is Tokyo getting any rain today?": rains("Tokyo"),
            "bengaluru rain today yes or no": rains("Bengaluru"),
            "How high is the chance that it rains in Dublin today?": Number(chance("Dublin"), unit="%"),
            "Should I expect showers in Sydney today?": rains("Sydney"),
            "% chance of rain buenos aires today": Number(chance("Buenos Aires"), unit="%"),
            "What's today's probability of rain for Amsterdam?": Number(chance("Amsterdam"), unit="%"),
        },
        "at an hour": {
            "will it be raining in bangkok at 8pm": rains("Bangkok", 20, 20),
            "Is rain expected in Madrid at 4pm?": rains("Madrid", 16, 16),
            "School pickup in Amsterdam is at 15:00. Will it rain then?": rains("Amsterdam", 15, 15),
            "How warm will Nairobi be at 3 this afternoon?": Number(temp("Nairobi", 15), unit="°C"),
            "Rain in Vancouver at 11 am today?": rains("Vancouver", 11, 11),
            "temp in cairo at noon": Number(temp("Cairo", 12), unit="°C"),
        },
        "tomorrow": {
            "Does tomorrow's forecast for Rome have rain in it?": rains("Rome", 24, 47),
            "any rain tmrw in jakarta?": rains("Jakarta", 24, 47),
            "I fly to Paris tomorrow. Will it be rainy there?": rains("Paris", 24, 47),
            "What will the temperature be in Delhi tomorrow at 2pm?": Number(
                temp("Delhi", 24 + 14), unit="°C"
            ),
            "What will tomorrow's maximum temperature be in Accra?": Number(
                max(hours("Accra", "temperature_2m")[24:48]), unit="°C"
            ),
            "auckland tomorrow chance of rain": Number(chance("Auckland", 24, 47), unit="%"),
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
            "whats the wind speed in berlin minus 8": Number(wind("Berlin") - 8, unit="km/h"),
            "tokyo temperature times 5": Number(temp("Tokyo") * 5, unit="°C"),
            "Get the wind speed in Mumbai and halve it, please.": Number(wind("Mumbai") / 2, unit="km/h"),
            "What do you get if you add 12 to the temperature in Dublin?": Number(
                temp("Dublin") + 12, unit="°C"
            ),
            "What's twice the temperature in Mexico City?": Number(temp("Mexico City") * 2, unit="°C"),
            "Divide the current temperature in Bengaluru by 4.": Number(temp("Bengaluru") / 4, unit="°C"),
        },
        "unit conversion": {
            "How many degrees Fahrenheit is it in Los Angeles?": Number(
                temp("Los Angeles") * 1.8 + 32, 0.05, unit="°F"
            ),
            "Taking the boat out in Sydney. How many knots of wind are there?": Number(
                wind("Sydney") / 1.852, 0.05, unit="knots"
            ),
            "I'm American, so Fahrenheit please: what's the temperature in Rome?": Number(
                temp("Rome") * 1.8 + 32, 0.05, unit="°F"
            ),
            "What's the wind in Auckland in knots?": Number(wind("Auckland") / 1.852, 0.05, unit="knots"),
            "Wind speed in Athens, in m/s please": Number(wind("Athens") / 3.6, 0.05, unit="m/s"),
            "tokyo temp in F": Number(temp("Tokyo") * 1.8 + 32, 0.05, unit="°F"),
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
                temp("Lima") - temp("Vancouver"), unit="°C"
            ),
            "How much hotter is it in Bangkok than in Tokyo?": Number(
                temp("Bangkok") - temp("Tokyo"), unit="°C"
            ),
            "Flying from Oslo to Cairo. How much warmer is Cairo right now?": Number(
                temp("Cairo") - temp("Oslo"), unit="°C"
            ),
            "How many degrees colder is Berlin than Mumbai at the moment?": Number(
                temp("Mumbai") - temp("Berlin"), unit="°C"
            ),
            "What's the difference in temperature between Jakarta and Athens?": Number(
                temp("Jakarta") - temp("Athens"), unit="°C"
            ),
            "By how many km/h is the wind in Amsterdam stronger than in Madrid?": Number(
                wind("Amsterdam") - wind("Madrid"), unit="km/h"
            ),
        },
        "averaging two cities": {
            "average wind speed of paris and istanbul": Number(
                (wind("Paris") + wind("Istanbul")) / 2, unit="km/h"
            ),
            "avg temp of dubai and dublin": Number((temp("Dubai") + temp("Dublin")) / 2, unit="°C"),
            "What temperature is halfway between Nairobi's and Amsterdam's right now?": Number(
                (temp("Nairobi") + temp("Amsterdam")) / 2, unit="°C"
            ),
            "Can you work out the mean temperature for Lagos and Lisbon right now?": Number(
                (temp("Lagos") + temp("Lisbon")) / 2, unit="°C"
            ),
            "Mumbai and Oslo: what's their average temperature at the moment?": Number(
                (temp("Mumbai") + temp("Oslo")) / 2, unit="°C"
            ),
            "I need the mean of the wind speeds in Auckland and Bangkok.": Number(
                (wind("Auckland") + wind("Bangkok")) / 2, unit="km/h"
            ),
        },
        "below zero": {
            "If Yakutsk warmed up by 10 degrees, what would the temperature be?": Number(
                temp("Yakutsk") + 10, unit="°C"
            ),
            "how cold is toronto rn": Number(temp("Toronto"), unit="°C"),
            "It looks freezing in Oslo. What's the actual temperature?": Number(temp("Oslo"), unit="°C"),
            "montreal temperature multiplied by 3": Number(temp("Montreal") * 3, unit="°C"),
            "What is half the temperature in Ulaanbaatar?": Number(temp("Ulaanbaatar") / 2, unit="°C"),
            "What's the temperature in Beijing at the moment?": Number(temp("Beijing"), unit="°C"),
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
