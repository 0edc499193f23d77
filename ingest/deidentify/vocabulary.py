"""The small closed word lists that the rules turn on. The large ones are under lists/."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


FUNCTION = _words("""
a an the this that these those my your his her its our their i you he she it we they me him us them
mine yours myself yourself himself herself itself ourselves themselves who whom whose which what
when where why how and or but so because cause if then than as while although though since until
unless of in on at to for from with without by about into onto over under up down out off through
after before around between during near across against is am are was were be been being do does did
done have has had having can could would should shall might must not no nor never yes yeah yep ok
okay oh um uh well just really very too also still even ever always often sometimes now today
tonight tomorrow yesterday here there again back away all any some each every both either more most
much many few less other another such only own same one two three like get got go goes going went
gone come came said says say told tell tells know think thinks right sure anyway actually maybe
please thanks thank hi hello hey bye sorry last next once already anymore else ago together alone
something anything nothing everything someone anyone everyone nobody somebody anybody everybody
""")
RELATIONS = _words("""
mother father mum mom mommy mummy mam ma mama dad daddy papa pa sister brother son daughter wife
husband partner spouse boyfriend girlfriend fiance fiancee ex friend aunt auntie aunty uncle cousin
niece nephew grandma grandpa grandmother grandfather granny gran nan nana grandad granddad grandson
granddaughter stepdad stepmom stepmum stepfather stepmother stepson stepdaughter stepbrother
stepsister boss manager supervisor coworker colleague neighbor neighbour roommate flatmate housemate
landlord teacher coach sponsor therapist counselor counsellor psychiatrist nurse gp pastor priest
caseworker buddy mate baby kid child boy girl twin youngest eldest oldest babysitter lawyer law
abuela abuelo tia tio keyworker
""")
TITLES = _words("mr mrs ms mx dr prof")
SPOKEN_TITLES = _words("miss mister doctor professor officer judge reverend rabbi imam sergeant")
GREETINGS = _words("hi hello hey thanks bye goodbye dear")
PERSON_VERBS = _words("""
said says told tells asked asks called calls texted phoned rang thinks wants knows yelled shouted
""")
VERBS = _words("""
is was has had does did doesn't didn't isn't wasn't won't can't would came comes went goes got gets
left keeps kept took made hit found saw gave thought
""")
VERBS_OF_PEOPLE = _words("told tell telling asked ask texted text phoned rang met married dating")
MONTHS = _words("""
january february march april may june july august september october november december
""")

# Words that a dictionary lists in lower case, but that in speech are nearly always names.
MOSTLY_NAMES = _words("""
amber bob chuck gene jack ken nick basil beau billy bobby brad carol clement colleen curt daisy dale
dean derrick dirk earl eddy emery ester fern flora gale glen harry hazel heath heather hector holly
homer iris ivy jasmine jasper jay jimmy john josh lance laurel lea lee lilly lily maria marina
martin mason matt mike myrtle noel opal patsy patty peter randy rick robin roger rosemary ruby sally
sandy terry tom tony troy victor viola violet warren smith wade phoenix china japan
""")
# Given names whose capitals more likely mean stress, a drink, a drug or an abbreviation.
SHOUTED = _words("""
will may hope faith joy grace charity rob sue brain dick junior miles summer autumn august rocky
art ed al brandy sherry margarita crystal candy
""")
# Capitalised, or missing from the dictionary, and no one's name.
HARMLESS = _words("""
monday tuesday wednesday thursday friday saturday sunday mondays tuesdays wednesdays thursdays
fridays saturdays sundays january february march july september october november december christmas
xmas easter halloween thanksgiving ramadan eid diwali hanukkah passover lent god gods jesus christ
lord allah bible quran koran satan buddha santa english french spanish german irish scottish welsh
british american chinese japanese indian italian mexican polish russian dutch greek latin latino
latina asian african european arab arabic hindi urdu muslim islam hindu sikh jewish catholic mormon
baptist facebook instagram snapchat tiktok twitter youtube whatsapp reddit tinder grindr netflix
spotify zoom skype facetime xbox playstation nintendo iphone ipad fitbit wifi internet online app
apps email emails covid coronavirus medicaid medicare samaritans lifeline childline quitline hotline
helpline pilates zumba yoga coke pepsi marlboro juul guinness budweiser smirnoff bacardi gonna wanna
gotta kinda sorta dunno lemme gimme outta gotcha betcha whatcha lotta woulda coulda shoulda tryna
finna yall y'all ain't cuz coz cos bout til alright alrighty anyways okey yup nope nah naw yea yah
aye huh hmm mhm mmm umm uhh erm ahh ooh aww eh ha haha hah whoa woah jeez geez gosh ugh meh lol lmao
omg idk tbh imo btw irl dont cant wont didnt doesnt isnt wasnt im ive thats whats youre ya em nan
ciggy ciggies cig cigs vape vapes vaping vaped meds rehab detox carbs veggies unintelligible
inaudible crosstalk mindset mindful mindfulness worksheet journaling gaslighting neurodivergent
nonbinary trans lgbt lgbtq bestie hangout theres arent shes hes couldnt wouldnt shouldnt havent
hasnt theyre weve doc bro sis guy dude tumblr christians defo snuck downside snus bot chatbot tai
chi pinterest takeaway playlist podcast smartphone texting uni telly insta fortnite minecraft roblox
disney lego linkedin venmo paypal ebay chatgpt onlyfans inshallah mashallah alhamdulillah wallah
ojala namaste rogerian freudian jungian socratic adlerian
""")
CLINICAL = _words("""
adhd ocd ptsd cptsd bpd cbt dbt emdr phq gad ssri ssris snri maoi ect dui dwi std sti hiv aids copd
nssi nervosa cialis viagra alateen anon anonymous alcoholics narcotics protective social emergency
crisis maois incel ibs pcos bmi icu cps camhs nhs alzheimer alzheimers parkinson parkinsons crohn
crohns asperger aspergers tourette tourettes hodgkin huntington lyme anhedonia akathisia dysphoria
dysregulation dissociate dissociating derealization derealisation depersonalization hypomania
hypomanic hypervigilant catastrophizing catastrophising psychoeducation prediabetes prediabetic
fibromyalgia abilify adderall advil aleve ambien antabuse aspirin ativan belsomra benadryl benzo
benzos buspar buspirone bupropion calpol campral celexa champix chantix cipralex clozaril cocodamol
codamol codeine concerta coumadin cymbalta depakote desyrel dilaudid effexor elavil elvanse epilim
fent fentanyl flexeril focalin gabapentin geodon haldol ibuprofen imovane insulin invega keppra ket
ketamine klonopin kratom lamictal lamotrigine latuda lexapro librium lipitor lithium lunesta lustral
luvox lyrica mdma melatonin meth metformin methadone methylphenidate motrin naloxone naltrexone
naproxen narcan neurontin nicorette nicoderm norco nurofen nyquil nytol oxy oxys oxycontin ozempic
panadol paracetamol acetaminophen paxil percocet percs phenergan pregabalin pristiq prozac
quetiapine remeron restoril rexulti risperdal ritalin rohypnol seroquel seroxat sertraline shrooms
soma strattera suboxone subutex tegretol thorazine topamax tramadol trazodone trintellix tylenol
unisom valium valproate venlafaxine vicodin viibryd vistaril vivitrol vraylar vyvanse warfarin
wegovy wellbutrin xanax xans xylazine zoloft zolpidem zopiclone zyban zyprexa lsd ghb pcp thc cbd
dmt ganja glock ruger beretta remington colt luger sig sauer mossberg taser drano clorox lysol
antifreeze mounjaro zepbound caplyta auvelity qelbree spravato sublocade brixadi lybalvi saphris
fetzima savella anafranil nardil parnate pamelor sinequan silenor dayvigo quviviq rozerem sonata
halcion serax tranxene intuniv kapvay dexedrine provigil modafinil trileptal dilantin robaxin
zanaflex lortab demerol opana roxicodone roxys oxynorm oramorph solpadeine zapain excedrin sudafed
mucinex dayquil robitussin coricidin dramamine piriton sominex zzzquil kalms lemsip nembutal seconal
synthroid lantus humalog novolog novorapid eliquis xarelto lasix zofran imodium dulcolax senokot
narcotic hennessy henny jager jagermeister absolut buckfast strongbow heineken modelo prosecco
wesson winchester kalashnikov dettol domestos paraquat hashimoto raynaud ehlers danlos cushing
meniere sjogren korsakoff wernicke munchausen klinefelter dosulepin dothiepin doxepin tapentadol
dihydrocodeine digoxin baclofen topiramate prazosin hydroxyzine moclobemide agomelatine amisulpride
flupentixol acamprosate tizanidine nitazenes mephedrone gliclazide glipizide guanfacine eszopiclone
carisoprodol loperamide dextromethorphan levothyroxine hydroxychloroquine
""")
MEDICAL_ENDINGS = tuple(
    _words("""
itis osis lysis emia algia scopy pathy ectomy phobia phrenia omania orexia phonia morphia traumatic
sexual gender azepam azepine azolam oxetine alopram ipramine triptyline apine azine idone azole olol
pril sartan statin cillin mycin codone morphone caine orphine amine barbital faxine peridol formin
glutide profen dipine icline cycline afil triptan umab oxacin sone thiazide olone etam noid
""")
)
# Also names. They are drugs, drinks or knives straight after a word of taking or measuring.
STREET_NAMES = _words("""
molly mandy charlie tina lucy mary jane jack daniels jim beam jameson stella stanley addy
""")
TAKING = _words("""
take takes took taken taking swallow swallowed snort snorted snorting inject injected smoke smoked
smoking drink drank drinking use used using popped prescribed overdose overdosed some much pills
tablets bottle bottles box packet pack gram grams line lines dose mg milligrams doing dropped
stockpile stockpiled stockpiling hoarding saving crushed mixing mixed
""")
# Never replaced, however they are spelled, capitalised or placed.
RISK = _words("""
suicide suicidal suicidality unalive unaliving unalived sewerslide kms kys overdose overdosed
overdosing od selfharm harm harming hurt hurting kill killing killed die dying died dead death cut
cutting cutter burn burns burning hang hanging hung noose rope ligature gun guns pistol rifle
shotgun shoot shot knife blade razor razors pills poison bleach drown jump jumping bridge strangle
strangled choke choked suffocate stab murder rape raped molest molested abuse abused abusive assault
beat beats hit hits punch kick slap touch touched touches starve starving purge purging hopeless
worthless burden voices paranoid relapse helium monoxide myself life end pain
suicides overdoses harmed harms hanged stabbed drowned poisoned knives firearm firearms weapon
weapons homicide homicidal ideation threatened assaulted violence violent hopelessness
""")

COMPANIES = _words("""
walmart costco kroger safeway walgreens cvs starbucks mcdonalds mcdonald wendys chipotle dominos
tesco asda sainsbury sainsburys morrisons aldi lidl waitrose primark argos greggs ikea fedex usps
boeing microsoft deloitte kpmg pwc accenture barclays hsbc natwest verizon comcast tesla toyota
honda nissan woolworths coles lowes kmart macys nandos wetherspoons walgreen publix wegmans kohls
nordstrom dunkin kfc doordash deliveroo instacart lyft
""")
WORD_COMPANIES = _words("amazon google apple target boots subway shell ford delta chase ups uber")
COMPANY_ENDINGS = _words("""
inc ltd llc plc corp corporation company co group industries logistics manufacturing solutions
systems services technologies motors foods insurance associates partners holdings enterprises
construction consulting electric airlines depot bank bakery plumbing engineering healthcare
""")
INSTITUTIONS = _words("""
hospital clinic school elementary primary high middle academy college university church mosque
temple center centre surgery prison hotel pharmacy cafe restaurant diner pub medical general
""")
LANDMARKS = _words("bridge park station county lake river beach tower estate heights falls island")
STREETS = _words("""
street st avenue ave road rd lane ln drive boulevard blvd court ct place way terrace crescent close
circle parkway highway square gardens grove row trail
""")
PLACE_PREFIXES = _words(
    "north south east west new port fort mount saint st san santa los las upper"
)
NAME_PARTICLES = _words("van von der den de del la di da al el bin ibn abu mac mc st")
WORD_SURNAMES = _words("""
brown white green black gray grey young king hill hall wood woods bell cook baker ward price stone
fox hunt rose rice west porter fisher bishop banks wells lane park reed knight ford
""")
AMBIGUOUS_ENDINGS = _words("place way close row group company services falls middle general")
