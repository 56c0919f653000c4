"""What English words tell the capture gate. `_` joins a phrase; a word also stands for its regular inflections."""

# Personal wherever they stand.
PERSONAL = """
    mom mum mommy mummy mama mother dad daddy papa father wife husband spouse fiance fiancee girlfriend boyfriend gf
    bf hubby son daughter brother sister grandma grandpa grandmother grandfather granny nana grandson granddaughter
    grandkid aunt auntie uncle cousin niece nephew in_laws stepmom stepdad toddler newborn baby babies kid kiddo
    roommate flatmate housemate landlord landlady coworker colleague classmate teammate cofounder buddy bestie friends
    friendship puppy kitten vet babysitter nanny daycare kindergarten a_friend best_friend my_friend my_parents
    my_children my_family my_ex my_manager my_team my_lead my_mentor my_health my_life my_name my_age my_job
    my_email_is my_address my_number my_phone_number my_password_is my_pin my_goal my_plan my_dream my_company
    my_startup my_first my_last_day my_back my_head my_heart my_body my_mind my_own my_place my_home married marry
    marriage wedding divorce engaged honeymoon anniversary birthday breakup break_up_with broke_up pregnant pregnancy
    miscarriage ivf funeral passed_away grief grieve widow widowed custody doctor dentist therapist therapy
    psychiatrist surgeon surgery hospital clinic diagnosed_with allergic allergy allergies intolerant cancer tumor
    tumour biopsy chemo diabetes diabetic asthma migraine headache insomnia adhd autism autistic dyslexia dyslexic
    colorblind colourblind colour_blind color_blind deaf wheelchair disability rsi carpal arthritis covid flu fever
    cough nausea nauseous dizzy sick illness injury injured sprained medication meds prescription antidepressant mg
    blood cholesterol sober rehab relapse addiction hangover hungover drunk diet vegan vegetarian gluten lactose halal
    kosher workout gym marathon yoga slept asleep hurt ache wrist knee stomach chest sad unhappy depressed depression
    anxious anxiety lonely loneliness stressed overwhelmed exhausted tired burnout burned_out burnt_out burning_out
    miserable hopeless worthless heartbroken homesick ashamed embarrassed guilty jealous angry furious upset scared
    afraid terrified nervous proud grateful thrilled excited cry cried tears regret dread suicide suicidal
    panic_attack imposter impostor i_feel i_felt am_feeling been_feeling i_miss i_wish am_happy so_happy not_okay
    not_ok it_is_over kill_myself hate_myself want_to_die my_fault salary payslip paycheck mortgage rent loan my_debt
    in_debt savings pension retire retirement inheritance_tax laid_off layoff got_fired was_fired been_fired
    being_fired getting_fired i_quit am_quitting resign resignation got_promoted was_promoted been_promoted
    a_promotion a_raise job_offer an_offer the_offer new_job day_job recruiter interview internship career freelance
    freelancer unemployed maternity paternity sabbatical performance_review at_work cover_letter thesis dissertation
    exam semester graduate graduation college university school phd homework visa passport citizenship lawyer
    apartment hometown vacation church mosque synagogue pray religion gay lesbian i_prefer i_like i_love i_hate
    i_dislike i_enjoy i_adore would_rather would_prefer do_not_like not_stand not_a_fan favorite favourite hobby
    hobbies i_always i_never i_usually i_tend i_believe in_my_opinion personally i_use i_only_use from_now_on call_me
    remind_me remember_that remember_this remember_i remember_my note_to_self about_me i_live i_lived i_grew was_born
    i_work i_worked i_teach i_study i_studied i_own i_speak i_joined i_met i_bought i_sold i_won i_failed i_used_to
    i_moved_to am_moving_to we_moved_to i_decided have_decided i_promised i_am_a i_am_an i_am_the i_was_a i_am_from
    am_new_to i_lead i_manage i_maintain years_old years_ago for_years of_experience diary apologise apologize forgive
    cope coping cheating cheated crush lover flirt argued bully bullied harassed abuse abusive shouting yelled evicted
    bankrupt redundancy miscarried menopause seizure dementia hospice mri dosage overdose ibuprofen insulin antibiotic
    bleeding vomit smoking alcohol alcoholic mood emotional insecure self_esteem motivation procrastinate bored
    frustrated disappointed got_a_job got_the_job on_a_pip not_doing_great not_doing_well not_doing_good not_doing_so
    not_doing_ok not_myself had_enough when_i_ask whenever_i_ask my_boss my_partner my_child my_cat my_dog
    my_memory_is my_client_is my_contract my_shift makes_me made_me making_me they_said they_told never_again
    want_to_become start_over_at need_a_break is_it_normal_to is_it_weird is_it_wrong is_it_rude is_it_selfish
    is_it_bad_that is_it_too_late i_run_a i_run_an we_run_a i_coach i_volunteer i_play i_write i_design i_develop
"""

# A lasting taste, unless its object is something in the conversation ("I don't like this approach").
TASTES = """
    i_prefer i_like i_love i_hate i_dislike do_not_like
"""

# Personal, except in a clause that is plainly technical.
DOUBLE = """
    parent child children sibling family friend partner neighbor neighbour ancestor orphan health healthy died die
    dying dead death life live love hate happy feel feeling sleep pain stress worry worried afraid relationship date
    dating promote promotion fired hire hired boss manager meeting deadline career weight dream trip holiday i_moved
    i_lost i_left i_passed i_started i_finished anymore give_up gave_up alone symptom diagnosis pill nobody somebody
    someone everyone everybody is_it_normal get_over deal_with how_do_i_stop how_do_i_tell how_do_i_ask how_to_tell
    how_to_ask lose_weight kg lbs too_late too_old positive down_from up_from
"""

# The stuff of a life. It tells in a statement or a question about oneself, but not in a general question.
LIFE = """
    home house flat room bed bedroom kitchen garden door roof couch sofa car bike bus flight airport town city village
    abroad street neighbourhood neighborhood beach lake park office shop store gig concert band choir club party team
    coach teacher student lesson course grade degree nurse patient appointment scan lab treatment recovery court
    police jail prison visit money cash pay paid owe afford bill bank debt tax insurance budget spend_on buy bought
    sell sold earn income lease eat ate eating meal food cook dinner lunch breakfast coffee wine beer drink drank
    smoke cigarette hungry wake woke awake walk swim swam drive drove driving ride rode dance sing sang wear wore
    shower breathe breath hair skin tooth teeth eye ear leg arm foot feet shoulder neck throat heart brain lung dog
    cat pet horse boy girl man woman men women guy lady twin teen teenager adult age young older born grow_up grew_up
    meet met talk spoke speak told argue fight fought kiss hug laugh smile miss trust blame lied hope fear shame lucky
    luck news worse rough awful horrible terrible lovely calm numb mad glad fun quit lose lost won gone leaving stay
    together apart came_back come_back moved_in moved_out moving_in moving_out day days what_a no_one myself stolen
    job bakery farm firm commute neighbour mate folks relative elderly sleepless nightmare wound scar bruise lump rash
    swelling bone muscle hip spine liver kidney bowel pulse appetite wage bonus pocket wallet fridge laundry chore
    holiday rehearsal audition tournament medal sunset faith god soul forever people going_well went_well going_badly
"""

SELF = "i me my mine myself we us our ours ourselves"
OTHERS = "he him his himself she her hers herself"

# When something happens in a life.
TIMES = """
    today tonight tomorrow yesterday weekend morning evening afternoon night week month year lately monday tuesday
    wednesday thursday friday saturday sunday january february april june july august september october november
    december summer winter christmas
"""

FOOTPRINT = """
    am_playing been_playing started_playing am_reading been_reading started_reading finished_reading am_watching
    been_watching started_watching finished_watching i_watched i_played am_listening been_listening am_learning
    been_learning started_learning am_studying am_visiting looking_into reading_up am_researching rewatch binge
    boss_in boss_fight first_boss second_boss third_boss final_boss last_boss walkthrough playthrough speedrun dlc
    quest loadout roguelike rpg multiplayer episode season finale spoiler sequel trilogy novel movie film anime manga
    documentary podcast album sitcom ending_of the_ending chapter itinerary things_to_do things_to_see where_to_stay
    where_to_eat worth_visiting worth_watching worth_reading worth_playing worth_buying worth_it day_trip sightseeing
    museum hotel hostel restaurant books_like games_like shows_like tips_for how_to_beat do_i_beat best_build
    best_weapon netflix playstation xbox nintendo kindle zelda minecraft pokemon elden hades stardew to_stay_in
    to_eat_in to_visit to_see_in to_do_in flights_to recipe_for
"""

# The first person as a mere figure of asking.
ASKING = """
    how_do_i how_can_i how_would_i how_should_i how_do_we how_can_we where_do_i how_do_you how_to do_you_know
    what_can_you what_is who_is who_are_you how_are_you what_year which_year how_long_do_you how_many how_much what_if
    should_i_use can_i_use do_i_use should_i_write can_i_write do_i_write
"""
QUESTION = "what which who whom whose when where why how"
AUXILIARY = "is are was were does do did can could will would should"
INTERJECTIONS = """
    ok okay so and but now then hey hi hmm well thanks can_you could_you would_you will_you help_me wait oh no yes
    also hang_on sorry
"""
ERRAND = """
    translate define convert calculate compute spell summarize summarise explain describe rephrase reword rewrite
    paraphrase proofread polish shorten simplify expand elaborate compare list name generate write draft draw give
    tell show make put pick flip roll count solve sort format find search look set suggest synonym antonym rhyme
    definition meaning weather give_me tell_me show_me write_me say repeat be use fix rename wrap swap implement
    extract trim reformat recommend brainstorm outline replace lets let_us eli5 try get_rid got_any keep_it words_that
    substitute overview history_of origin_of examples_of difference_between pros_and_cons ideas_for facts_about recap
    rundown derive prove estimate classify rank integrate differentiate factorise factorize evaluate plot analyze
    analyse investigate clarify illustrate demonstrate critique condense tighten capitalize transcribe
"""
# What people ask in passing, whoever and whenever it is for.
PASSING = """
    weather forecast it_rain it_snow joke riddle timer coin dice haiku limerick fun_fact what_time what_day for_lunch
    for_dinner for_breakfast should_i_eat should_i_cook exchange_rate square_root plural_of population_of capital_of
    opposite_of synonym_for word_for in_miles in_km in_celsius in_fahrenheit in_inches in_cm to_usd snack rhymes_with
    synonyms_for words_for antonym_of meaning_of etymology_of boiling_point melting_point freezing_point half_life
    time_zone tl_dr tldr facts_about
"""

# They ask about a word, which then says nothing of whoever asks.
LOOKUPS = """
    synonym_for synonyms_for antonym_of opposite_of plural_of etymology_of rhymes_with word_for
"""

# With these, or a word in -ed or -ing, a clause that has no subject has dropped its "I".
PAST = """
    am was been had got made took gave went came saw ran found left lost broke kept sent spent lent quit hit met won
    fell felt heard held threw wrote caught brought began became blew did_not have_not can_not could_not
"""

# Dropped before phrases are matched, so that "I just quit" is "I quit".
ADVERBS = """
    just really actually finally recently also still already currently honestly basically totally absolutely
    definitely kinda very much please pls plz strongly generally quite pretty simply somehow
"""

# What one does to a conversation or to the work in hand. After "I", they need only something to point at.
TALK = """
    mean meant said ask asked expect expected expecting assume assumed thought think see want wanted need needed tried
    try did_that did_this sure confused understand follow followed ran use using getting keep_getting forgot trying
    pushed pulled
"""

# They point at something in the conversation.
POINTERS = """
    it this that these those one ones which above previous earlier did_that did_this same
"""

# Grammar, courtesy and talk about the conversation: no evidence either way.
PLAIN = """
    a an the this that these those it its they them their there here some any each every all both either neither other
    another such same own one ones two three four five ten first second third last next previous few several many more
    most less least lot bit little only even too so not no nor and or but if then than else because since while until
    unless although though whether as at by for from in into of off on onto out over per to up down with within
    without about above below after before between through across against around under inside outside via vs versus am
    is are was were be been being do does did done doing have has had having can could will would shall should may
    might must get got gets getting go goes going let need want try tried tries trying use used using keep kept seem
    look see saw seen know think thought guess mean meant say said says take took give gave given made come came
    happen turn way thing stuff something anything nothing everything everywhere anywhere somewhere again now yet ever
    never always sometimes once twice instead rather maybe probably exactly properly correctly like well good better
    best bad wrong right correct fine great nice cool perfect awesome excellent sure ok okay k kk yes yeah yep yup y n
    nope nah thanks thank thx ty cheers hi hello hey bye goodbye sorry oops oh ah hmm hm huh um wow lol haha alright
    gotcha agreed understood noted lgtm sgtm wait hold stop continue proceed ahead carry retry sound sense never_mind
    nevermind nvm whatever anyway shorter longer simpler briefly detail example idea help work worked working broken
    possible different difference new old current whole rest part point start finish understand wonder ask answer
    question reason issue problem btw etc e g ie eg s t you your i_think i_guess i_mean i_meant i_see i_said i_agree
    i_suppose i_wonder i_feel_like_this i_feel_like_the i_do_not_understand i_do_not_get i_got_it help_me to_me let_me
    let_me_know let_us my_bad my_mistake can_you could_you would_you will_you thank_you good_morning good_night
    good_evening good_afternoon what which who when where why how concise verbose plain clear clearer simple easy
    easier hard difficult proper actual exact specific similar whenever wherever back away later earlier often
    randomly become appear cause contain provide allow avoid ensure consider prevent expect suppose assume depend
    affect behave behavior behaviour attempt effect kind sort_of multi half ship_it carry_on go_on that_is_it exist
    unrelated obvious weird strange odd interesting useful helpful unnecessary necessary enough almost ready touch
    i_tried i_suspect i_noticed i_am_not_sure_why i_am_not_sure_how i_asked_for i_asked_you i_need_you_to
    i_want_you_to i_ran_the i_ran_it i_ran_this one_more_time get_rid this_for_me it_for_me that_for_me did_that
    did_this confused follow forgot explanation fair otherwise original alternative round mistake hang_on fatal
    got_any keep_it words_that spent identical messy tidy excessive careful history_of origin_of examples_of
    difference_between pros_and_cons ideas_for six seven eight nine hundred thousand million whose themselves itself
    during upon along towards beyond except including according regardless entire entirely completely slightly
    constantly occasionally suddenly immediately directly mostly nearly barely roughly approximately normally usually
    typically apparently essentially specifically initially eventually basic various certain particular common usual
    typical general standard regular relevant appropriate reasonable complex consistent equivalent equal opposite
    initial final latest additional further remaining following corresponding notice mention suggestion recommendation
    achieve accomplish involve occur remain consist belong represent indicate determine identify specify distinguish
    combine produce perform obtain figure_out turns_out supposed purpose advantage downside tradeoff minimal simplest
    easiest fastest quickest elegant early ugh got_it went_wrong takes_forever taking_forever older_than newer newest
    behind inner outer beneath alongside throughout versa f h j l m p q v w x z re pre non sub semi th nd st fewer
    overall partial partially fully respectively repeatedly accurately accurate inaccurate precise vague ambiguous
    unclear wordy formal informal casual technical thorough brief lengthy repetitive irrelevant outdated obsolete
    sufficient insufficient available unavailable unsupported applicable acceptable preferable feasible efficient
    inefficient straightforward complicated subtle trivial overkill neat yea ya hmmm okey indeed assumption comparison
    instruction description clarification conclusion analogy caveat scenario aspect criteria exceed comprise imply
    omit retain preserve remainder walk_me_through nothing_happens nothing_changed anything_else bring_back
    made_it_worse in_english in_spanish in_french in_german in_italian in_portuguese in_russian in_japanese in_chinese
    in_korean in_arabic in_hindi in_dutch b d fine_by_me up_to_you dig_deeper seriously misunderstood misunderstand
    plus minus
"""

# Common words of other languages that are written in plain Latin letters.
FOREIGN = """
    ich mein meine meinen meiner nicht und ist habe wir eine je j'ai mon suis nous avec une pas les dans yo mi estoy
    tengo soy una que pero hoy ayer el los por para eu meu minha estou tenho nao uma sono mio mia che oggi ik mijn
    niet een het jag inte och jestem nie moja saya aku tidak yang dan ako ang mga ben benim bir mera meri hai
"""
