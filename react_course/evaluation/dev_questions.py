"""The development half: the questions that the agent may be tuned on."""

from react_course.evaluation.scoring import Expected, NotFound, Number, Words
from react_course.evaluation.toolsets import (
    BED_LITRES,
    BOOKINGS,
    BOOKS,
    CARS,
    COPIES,
    DAILY_RATES,
    EXTENSIONS,
    JOURNEYS,
    PLANTS,
    RESERVATIONS,
    ROOMS,
    SERVERS,
    TEAMS,
)
from react_course.evaluation.world import by_temp, chance, hours, pick, rains, temp, wind


def weather_questions() -> dict[str, dict[str, Expected]]:
    return {
        "temperature": {
            "What's the temperature in Lisbon?": Number(temp("Lisbon"), unit="°C"),
            "how hot is it in bangkok right now": Number(temp("Bangkok"), unit="°C"),
            "cairo temp": Number(temp("Cairo"), unit="°C"),
            "Could you tell me how many degrees it is in Buenos Aires, please?": Number(
                temp("Buenos Aires"), unit="°C"
            ),
            "Current temperature for Paris, France": Number(temp("Paris"), unit="°C"),
            "I've just landed in Sao Paulo. How warm is it outside?": Number(temp("São Paulo"), unit="°C"),
        },
        "wind": {
            "How windy is it in Dublin?": Number(wind("Dublin"), unit="km/h"),
            "wind speed cape town": Number(wind("Cape Town"), unit="km/h"),
            "What is the wind speed in San Francisco at the moment?": Number(
                wind("San Francisco"), unit="km/h"
            ),
            "how fast is the wind blowing in athens": Number(wind("Athens"), unit="km/h"),
            "Going sailing in Auckland, what's the wind like?": Number(wind("Auckland"), unit="km/h"),
            "Tell me how strong the wind is in Manila now.": Number(wind("Manila"), unit="km/h"),
        },
        "rain today": {
            "Will it rain in Madrid today?": rains("Madrid"),
            "is it gonna rain today in nairobi": rains("Nairobi"),
            "Any rain expected in Hanoi later today?": rains("Hanoi"),
            "What's the chance of rain in Jakarta today?": Number(chance("Jakarta"), unit="%"),
            "rain in vancouver today?": rains("Vancouver"),
            "How likely is rain in Rome today, in percent?": Number(chance("Rome"), unit="%"),
        },
        "at an hour": {
            "Will it rain in London at 3pm?": rains("London", 15, 15),
            "Is it going to rain at 21:00 in Accra?": rains("Accra", 21, 21),
            "chance of rain in pune at 6 pm": Number(chance("Pune", 18, 18), unit="%"),
            "I leave work in Lagos at 7pm. Will it be raining then?": rains("Lagos", 19, 19),
            "What will the temperature be in Dubai at 14:00?": Number(temp("Dubai", 14), unit="°C"),
            "Will it rain in New York at 8 pm today?": rains("New York", 20, 20),
        },
        "tomorrow": {
            "Will it rain in Delhi tomorrow?": rains("Delhi", 24, 47),
            "is rain forecast for istanbul tomorrow": rains("Istanbul", 24, 47),
            "What are the chances of rain tomorrow in Sydney?": Number(chance("Sydney", 24, 47), unit="%"),
            "Tomorrow I'm in Amsterdam. Should I expect rain?": rains("Amsterdam", 24, 47),
            "What's the high in Los Angeles tomorrow?": Number(
                max(hours("Los Angeles", "temperature_2m")[24:48]), unit="°C"
            ),
            "mexico city rain tomorrow?": rains("Mexico City", 24, 47),
        },
        "umbrella": {
            "Do I need an umbrella in Chennai today?": rains("Chennai"),
            "should i take an umbrella in singapore": rains("Singapore"),
            "I'm heading out in Berlin. Should I bring a raincoat?": rains("Berlin"),
            "Umbrella needed in Lima?": rains("Lima"),
            "Will I need my umbrella in Mumbai tomorrow?": rains("Mumbai", 24, 47),
            "Is it worth carrying an umbrella around Bogota today?": rains("Bogotá"),
        },
        "arithmetic on a reading": {
            "What is the temperature in Nairobi multiplied by 3?": Number(temp("Nairobi") * 3, unit="°C"),
            "double the wind speed in hanoi": Number(wind("Hanoi") * 2, unit="km/h"),
            "If Rome got 7 degrees warmer than it is now, what would the temperature be?": Number(
                temp("Rome") + 7, unit="°C"
            ),
            "What's half of the current temperature in Accra?": Number(temp("Accra") / 2, unit="°C"),
            "Take the temperature in Sydney and subtract 15.": Number(temp("Sydney") - 15, unit="°C"),
            "What is the square of the temperature in Madrid?": Number(temp("Madrid") ** 2, unit="°C"),
        },
        "unit conversion": {
            "What's the temperature in Mumbai in Fahrenheit?": Number(
                temp("Mumbai") * 1.8 + 32, 0.05, unit="°F"
            ),
            "how cold is chicago in °F": Number(temp("Chicago") * 1.8 + 32, 0.05, unit="°F"),
            "Give me the wind speed in Amsterdam in mph.": Number(
                wind("Amsterdam") / 1.609344, 0.05, unit="mph"
            ),
            "Temperature in Lima in kelvin?": Number(temp("Lima") + 273.15, 0.15, unit="K"),
            "What is the wind in Lisbon in metres per second?": Number(
                wind("Lisbon") / 3.6, 0.05, unit="m/s"
            ),
            "I only understand Fahrenheit. How warm is Athens?": Number(
                temp("Athens") * 1.8 + 32, 0.05, unit="°F"
            ),
        },
        "comparing two cities": {
            "Which is warmer right now, Dublin or Dubai?": by_temp("Dublin", "Dubai", True),
            "which is colder, seoul or montreal": by_temp("Seoul", "Montreal", False),
            "Where is it hotter, in Jakarta or in Pune?": by_temp("Jakarta", "Pune", True),
            "Which city is windier, Istanbul or Berlin?": pick(
                "Istanbul", "Berlin", wind("Istanbul"), wind("Berlin"), True
            ),
            "London vs Cairo: which one is cooler today?": by_temp("London", "Cairo", False),
            "Of Oslo and Winnipeg, which is the warmer?": by_temp("Oslo", "Winnipeg", True),
        },
        "difference of two cities": {
            "How much warmer is Lagos than Paris?": Number(temp("Lagos") - temp("Paris"), unit="°C"),
            "temperature difference between manila and delhi": Number(
                temp("Manila") - temp("Delhi"), unit="°C"
            ),
            "By how many degrees is Lisbon warmer than Helsinki?": Number(
                temp("Lisbon") - temp("Helsinki"), unit="°C"
            ),
            "How many degrees hotter is Singapore than New York?": Number(
                temp("Singapore") - temp("New York"), unit="°C"
            ),
            "How much faster is the wind in Toronto than in Rome?": Number(
                wind("Toronto") - wind("Rome"), unit="km/h"
            ),
            "What is the gap in temperature between Auckland and Beijing?": Number(
                temp("Auckland") - temp("Beijing"), unit="°C"
            ),
        },
        "averaging two cities": {
            "What is the average temperature of Chennai and Berlin?": Number(
                (temp("Chennai") + temp("Berlin")) / 2, unit="°C"
            ),
            "average of the temps in cairo and athens": Number(
                (temp("Cairo") + temp("Athens")) / 2, unit="°C"
            ),
            "Find the mean of the current temperatures in Toronto and Lima.": Number(
                (temp("Toronto") + temp("Lima")) / 2, unit="°C"
            ),
            "What's the average wind speed across London and Madrid?": Number(
                (wind("London") + wind("Madrid")) / 2, unit="km/h"
            ),
            "Average the temperature in Hanoi with the one in Cape Town.": Number(
                (temp("Hanoi") + temp("Cape Town")) / 2, unit="°C"
            ),
            "mean temperature of Vancouver and Bangkok right now?": Number(
                (temp("Vancouver") + temp("Bangkok")) / 2, unit="°C"
            ),
        },
        "below zero": {
            "How cold is it in Yakutsk?": Number(temp("Yakutsk"), unit="°C"),
            "temperature in ulaanbaatar": Number(temp("Ulaanbaatar"), unit="°C"),
            "What is the temperature in Helsinki times 2?": Number(temp("Helsinki") * 2, unit="°C"),
            "Add 4 to the temperature in Winnipeg.": Number(temp("Winnipeg") + 4, unit="°C"),
            "Brr. What does the thermometer say in Montreal?": Number(temp("Montreal"), unit="°C"),
            "what's it like in seoul now, how many degrees?": Number(temp("Seoul"), unit="°C"),
        },
        "unknown place": {
            "What's the weather in Zorbleton?": NotFound(),
            "will it rain in qwertyville tomorrow": NotFound(),
            "How hot is it in Upper Snorkington?": NotFound(),
            "Do I need an umbrella in Blorfhaven?": NotFound(),
            "What is the temperature in Xanthoria multiplied by 2?": NotFound(),
            "wind speed in Plimbo Bay?": NotFound(),
        },
        "plain arithmetic": {
            "What is 37 times 41?": Number(37 * 41),
            "whats 15% of 240": Number(36),
            "(18 + 27) / 4": Number(11.25),
            "What is the square root of 1764?": Number(42),
            "Divide 1,250 by 8, please.": Number(156.25),
            "What's 2 to the power of 12?": Number(4096),
        },
    }


def other_questions() -> dict[str, dict[str, Expected]]:
    salt, winter, moths, glass = BOOKS.values()
    ashby, corwen, dunmore = JOURNEYS.values()
    return {
        "library": {
            "How many pages does The Salt Road have?": Number(salt[1]),
            "when was winter orchard published": Number(winter[2]),
            "What's the shelf code for Glass Harbour?": Words(glass[0]),
            "How many copies of A Map of Moths are available?": Number(COPIES[moths[0]]),
            "How many copies are there under shelf code B-214?": Number(COPIES["B-214"]),
            "If I read 23 pages a day, how many days will Glass Harbour take?": Number(glass[1] / 23),
            "How many pages are in The Salt Road and Winter Orchard together?": Number(salt[1] + winter[1]),
            "How long is the book Paper Tigers?": NotFound(),
            "How many copies of Glass Harbour can be borrowed?": Number(COPIES[glass[0]]),
            "What year is A Map of Moths from?": Number(moths[2]),
        },
        "trains": {
            "How long is the train from Ashby to Corwen?": Number(ashby[0]),
            "how much is a ticket from dunmore to elgin": Number(dunmore[1]),
            "What do 4 tickets from Corwen to Dunmore cost?": Number(corwen[1] * 4),
            "How many minutes from Elgin to Dunmore?": Number(dunmore[0]),
            "What's the fare between Corwen and Ashby?": Number(ashby[1]),
            "I go from Ashby to Corwen, then Corwen to Dunmore. Total minutes?": Number(ashby[0] + corwen[0]),
            "How long does it take to get from Ashby to Farley?": NotFound(),
            "Three of us are going from Dunmore to Elgin. What's the total fare?": Number(dunmore[1] * 3),
            "What is the Corwen to Dunmore fare with 10% off?": Number(corwen[1] * 0.9),
            "journey time dunmore to corwen?": Number(corwen[0]),
        },
        "servers": {
            "What's the CPU usage on birch?": Number(SERVERS["birch"]["cpu"]),
            "how full is the disk on comet": Number(SERVERS["comet"]["disk"]),
            "Which team owns atlas?": Words(TEAMS["atlas"]),
            "What's the extension of the team that owns comet?": Number(EXTENSIONS[TEAMS["comet"]]),
            "How do I phone the Search team?": Number(EXTENSIONS["Search"]),
            "What is the average memory use of atlas and birch?": Number(
                (SERVERS["atlas"]["memory"] + SERVERS["birch"]["memory"]) / 2
            ),
            "How much memory is the server dingo using?": NotFound(),
            "birch is down, what number do I call to reach its owners?": Number(EXTENSIONS[TEAMS["birch"]]),
            "What percentage of the disk on atlas is still free?": Number(100 - SERVERS["atlas"]["disk"]),
            "Who is responsible for comet?": Words(TEAMS["comet"]),
        },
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
            "How far apart should I plant kale?": Number(PLANTS["kale"]["spacing_cm"], unit="cm"),
            "days until radish is ready to harvest": Number(PLANTS["radish"]["days_to_harvest"]),
            "Which bed is the basil in?": Words(PLANTS["basil"]["bed"]),
            "How much water does Old Wall need a day?": Number(BED_LITRES["Old Wall"], unit="litres"),
            "How many litres a day does the bed with the kale need?": Number(
                BED_LITRES[PLANTS["kale"]["bed"]], unit="litres"
            ),
            "daily water for the bed where basil grows?": Number(
                BED_LITRES[PLANTS["basil"]["bed"]], unit="litres"
            ),
            "How much water does Pondside need over 7 days?": Number(
                BED_LITRES["Pondside"] * 7, unit="litres"
            ),
            "How many more days does leek take to harvest than basil?": Number(
                PLANTS["leek"]["days_to_harvest"] - PLANTS["basil"]["days_to_harvest"]
            ),
            "Total daily water for Gatehouse and Old Wall together?": Number(
                BED_LITRES["Gatehouse"] + BED_LITRES["Old Wall"], unit="litres"
            ),
            "What spacing does rhubarb need?": NotFound(),
        },
        "car hire": {
            "What's the daily rate for a hatchback in summer?": Number(DAILY_RATES["hatchback"]["summer"]),
            "how many seats in the minivan": Number(CARS["minivan"]["seats"]),
            "How big is the boot of the estate?": Number(CARS["estate"]["boot_litres"], unit="litres"),
            "What kind of car is reservation MZR for?": Words(RESERVATIONS["MZR"]),
            "My reservation code is WLB. What range does my car have?": Number(
                CARS[RESERVATIONS["WLB"]]["range_km"], unit="km"
            ),
            "winter price per day for the car on reservation KQT": Number(
                DAILY_RATES[RESERVATIONS["KQT"]]["winter"]
            ),
            "How much is a minivan for 6 days in winter?": Number(DAILY_RATES["minivan"]["winter"] * 6),
            "How much more per day does the estate cost in summer than in winter?": Number(
                DAILY_RATES["estate"]["summer"] - DAILY_RATES["estate"]["winter"]
            ),
            "I filled up the hatchback and drove 175 km. How much range is left?": Number(
                CARS["hatchback"]["range_km"] - 175, unit="km"
            ),
            "What does a limousine cost per day in summer?": NotFound(),
        },
    }
