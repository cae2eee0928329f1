"""The English names of countries, and their adjectives. Data only."""

# An entry is "name = other name / adjective = other adjective".
COUNTRIES = """
Afghanistan/Afghan; Albania/Albanian; Algeria/Algerian; Angola/Angolan;
Argentina/Argentine=Argentinian=Argentinean; Armenia/Armenian; Australia/Australian;
Austria/Austrian; Bangladesh/Bangladeshi; Belarus/Belarusian; Belgium/Belgian; Bolivia/Bolivian;
Bosnia and Herzegovina=Bosnia Herzegovina=Bosnia/Bosnian; Brazil=Brasil/Brazilian;
Bulgaria/Bulgarian; Cambodia/Cambodian; Cameroon/Cameroonian; Canada/Canadian;
Cape Verde=Cabo Verde=Cape Verde Islands/Cape Verdean; Chad/Chadian; Chile/Chilean;
China=People's Republic of China=China PR=PRC/Chinese; Colombia/Colombian; Costa Rica/Costa Rican;
Croatia/Croatian; Cuba/Cuban; Cyprus/Cypriot; Czechia=Czech Republic/Czech;
Democratic Republic of the Congo=Democratic Republic of Congo=DR Congo=DRC=Congo-Kinshasa/Congolese;
Denmark/Danish; Dominica/; Dominican Republic/Dominican; East Timor=Timor-Leste/Timorese;
Ecuador/Ecuadorian; Egypt/Egyptian; England/English; Estonia/Estonian; Eswatini=Swaziland/Swazi;
Ethiopia/Ethiopian; Finland/Finnish; France/French; Gabon/Gabonese; Gambia/Gambian;
Georgia/Georgian; Germany=Deutschland/German; Ghana/Ghanaian; Greece/Greek; Guinea/Guinean;
Guinea-Bissau/; Haiti/Haitian; Honduras/Honduran; Hong Kong/; Hungary/Hungarian; Iceland/Icelandic;
India/Indian; Indonesia/Indonesian; Iran=Islamic Republic of Iran/Iranian; Iraq/Iraqi;
Ireland=Republic of Ireland=Eire/Irish; Israel/Israeli; Italy=Italia/Italian;
Ivory Coast=Cote d'Ivoire/Ivorian; Jamaica/Jamaican; Japan/Japanese; Kazakhstan/Kazakh;
Kenya/Kenyan; Kosovo/Kosovar; Laos=Lao PDR/Laotian; Latvia/Latvian; Lebanon/Lebanese;
Libya/Libyan; Lithuania/Lithuanian; Malaysia/Malaysian; Mali/Malian; Mexico/Mexican;
Moldova=Republic of Moldova/Moldovan; Mongolia/Mongolian; Montenegro/Montenegrin;
Morocco/Moroccan; Myanmar=Burma/Burmese; Namibia/Namibian; Nepal/Nepalese=Nepali;
Netherlands=Holland/Dutch; New Zealand=NZ/New Zealander; Niger/Nigerien; Nigeria/Nigerian;
North Korea=Democratic People's Republic of Korea=Korea DPR=DPRK/North Korean;
North Macedonia=Macedonia=FYR Macedonia/Macedonian; Northern Ireland/Northern Irish;
Norway/Norwegian; Pakistan/Pakistani; Panama/Panamanian; Papua New Guinea=PNG/; Paraguay/Paraguayan;
Peru/Peruvian; Philippines/Filipino=Philippine; Poland/Polish; Portugal/Portuguese; Qatar/Qatari;
Romania/Romanian; Russia=Russian Federation/Russian; Saudi Arabia=KSA/Saudi; Scotland/Scottish;
Senegal/Senegalese; Serbia/Serbian; Singapore/Singaporean; Slovakia=Slovak Republic/Slovak;
Slovenia/Slovenian=Slovene; South Africa/South African;
South Korea=Republic of Korea=Korea Republic=Korea/South Korean=Korean; South Sudan/South Sudanese;
Soviet Union=USSR/Soviet; Spain=Espana/Spanish; Sri Lanka/Sri Lankan; Sudan/Sudanese;
Suriname/Surinamese; Sweden/Swedish; Switzerland/Swiss; Syria=Syrian Arab Republic/Syrian;
Taiwan/Taiwanese; Tanzania/Tanzanian; Thailand/Thai; Togo/Togolese; Tunisia/Tunisian;
Turkey=Turkiye/Turkish; Uganda/Ugandan; Ukraine/Ukrainian; United Arab Emirates=UAE/Emirati;
United Kingdom=UK=Great Britain=Britain=GB/British;
United States=United States of America=USA=US=America/American; Uruguay/Uruguayan;
Uzbekistan/Uzbek; Vatican City=Vatican=Holy See/; Venezuela/Venezuelan; Vietnam=Viet Nam/Vietnamese;
Wales/Welsh; Zambia/Zambian; Zimbabwe/Zimbabwean
"""

# What is true of a part is true of the whole, so neither makes a false option for the other.
PARTS = {
    "United Kingdom": ("England", "Scotland", "Wales", "Northern Ireland"),
    "China": ("Hong Kong",),
    "Soviet Union": ("Russia",),
}
