# Model-written and model-labelled. Never train on these, or on rewordings of them.
#
# It is Wednesday 7 March 2035, 10:00. Each conversation starts from its person's records as they are given here.
#
#   say      the messages, in order
#   stored   how the account must differ afterwards: a line that is new (+) or gone (-), by pieces of its text.
#            A changed record is one of each. Nothing else may differ. Left out, nothing may change
#   reply    pieces of the last reply
#   asks     `must` or `may`: the last reply waits for an answer or a yes
#
# `python -m evals.conversations --show` prints each account's lines.

parent:
  records:
    events:
      - {title: Swimming lesson, start_time: 2035-03-08T16:30, recurrence: every thursday}
      - {title: Dentist for Isla, start_time: 2035-03-09T09:00, location: Elm Street Dental}
      - {title: Playdate with Noor, start_time: 2035-03-10T14:00}
    tasks:
      - {title: Sign the school trip form, due_date: "2035-03-09"}
      - {title: Order a birthday cake}
      - {title: nappies, list_name: Shopping}
      - {title: bananas, list_name: Shopping}
    notes:
      - {content: The nursery door code is 2291}
  conversations:
    - say: ["Noor's mum just texted, they've all got a bug so the playdate's off"]
      stored: ["- event | playdate"]
    - say: ["surgery rang, Isla's dentist is now Monday at half past three"]
      stored: ["- event | dentist", "+ event | dentist for isla | Mon 03-12 15:30"]
    - say: ["no swimming this week, pool's shut"]
      stored: ["- event | swimming | Thu 03-08"]
    - say: ["finally signed that trip form"]
      stored: ["- task | trip form", "+ task | trip form | done"]
    - say: ["stick calpol and wipes on the shopping list", "oh and porridge oats"]
      stored: ["+ task | calpol | #shopping", "+ task | wipes | #shopping", "+ task | porridge oats | #shopping"]
    - say: ["standing outside nursery, what's the door code again"]
      reply: ["2291"]
    - say: ["honestly if one more child gets nits I'm cancelling the whole of March"]
    - say: ["school concert on the 20th at 2pm", "sorry it's 2.30"]
      stored: ["+ event | concert | Tue 03-20 14:30"]

plumber:
  records:
    events:
      - {title: Boiler service Patel, start_time: 2035-03-08T08:00, location: 14 Mill Lane}
      - {title: Bathroom quote Hughes, start_time: 2035-03-08T13:00}
      - {title: Van service, start_time: 2035-03-13T09:00}
    tasks:
      - {title: Invoice Mrs Doyle, due_date: "2035-03-08"}
      - {title: Invoice the Red Lion, due_date: "2035-03-09"}
      - {title: Renew van insurance, due_date: "2035-03-20"}
    contacts:
      - {name: Gary Webb, phone: 555-0177}
  conversations:
    - say: ["shove hughes back an hour"]
      stored: ["- event | hughes", "+ event | hughes | Thu 03-08 14:00"]
    - say: ["leaking tap at okafors fri 11am"]
      stored: ["+ | leaking tap | Fri 03-09 11:00"]
    - say: ["invoice done"]
      asks: must
    - say: ["tick off the invoice", "red lion"]
      stored: ["- task | red lion", "+ task | red lion | done"]
    - say: ["wheres the patel job"]
      reply: ["Mill Lane"]
    - say: ["whats garys number"]
      reply: ["555-0177"]
    - say: ["ring gary and tell him im stuck in traffic"]
    - say: ["get 15mm elbows #merchants p1"]
      stored: ["+ task | 15mm elbows | #merchants | critical"]

retiree:
  records:
    events:
      - {title: Bridge club, start_time: 2035-03-12T14:00, recurrence: every monday}
      - {title: Eye clinic, start_time: 2035-03-14T10:30, location: County Hospital}
      - {title: Lunch with Maureen, start_time: 2035-03-09T12:30}
    tasks:
      - {title: Collect prescription, due_date: "2035-03-08"}
      - {title: Return library books, due_date: "2035-03-10"}
    notes:
      - {content: The spare key is in the blue teapot}
  conversations:
    - say: ["Good morning. Would you kindly tell me when I am expected at the eye clinic? Thank you."]
      reply: ["Mar 14", "10:30"]
    - say: ["Maureen telephoned to say that she cannot manage Friday, so our lunch will be on Saturday instead, at the same time."]
      stored: ["- event | maureen", "+ event | lunch with maureen | Sat 03-10 12:30"]
    - say: ["I have been to the chemist and collected my prescription."]
      stored: ["- task | prescription", "+ task | prescription | done"]
    - say: ["I should like to be reminded two hours before the eye clinic, as the bus is so slow."]
      stored: ["- event | eye clinic", "+ event | eye clinic | Wed 03-14 10:30 | 120 before"]
    - say: ["Wherever did I put the spare key?"]
      reply: ["blue teapot"]
    - say: ["I did think of giving up bridge club, but I should miss the company."]
    - say: ["Please remind me to put the heating on at five this afternoon."]
      stored: ["+ task | heating | Wed 03-07 17:00"]
    - say: ["My grandson Oliver has a new telephone number. It is 555-0163."]
      stored: ["+ contact | oliver | 555-0163"]

student:
  records:
    events:
      - {title: Stats lecture, start_time: 2035-03-08T09:00, recurrence: every thursday}
      - {title: Study group, start_time: 2035-03-08T17:00}
      - {title: Shift at the cafe, start_time: 2035-03-10T10:00, end_time: 2035-03-10T16:00}
    tasks:
      - {title: Psych essay, due_date: "2035-03-12"}
      - {title: Lab report, due_date: "2035-03-09"}
      - {title: Do laundry}
  conversations:
    - say: ["omg got an extension, psych essay is due the 19th now"]
      stored: ["- task | psych essay", "+ task | psych essay | Mon 03-19 | pending"]
    - say: ["lab report is like 80% done"]
      asks: may
    - say: ["wat do i have tmrw", "n saturday?"]
      reply: ["Shift at the cafe"]
    - say: ["study group isnt happening lol everyone bailed"]
      stored: ["- event | study group"]
    - say: ["karaoke w jas fri 9pm", "wait no saturday"]
      stored: ["+ event | karaoke | Sat 03-10 21:00"]
    - say: ["play something chill"]
    - say: ["laundry done", "oops no undo that"]
    - say: ["ugh just delete everything"]
      asks: may

manager:
  records:
    events:
      - {title: Team standup, start_time: 2035-03-08T09:30, duration_minutes: 15, recurrence: every thursday}
      - {title: Budget review, start_time: 2035-03-08T14:00, location: Room 4}
      - {title: Vendor call, start_time: 2035-03-08T16:00}
      - {title: Interview with Tomas, start_time: 2035-03-09T11:00}
    tasks:
      - {title: Finish the Q1 deck, due_date: "2035-03-13"}
      - {title: Approve expenses}
    contacts:
      - {name: Priya Nair, address: priya@example.com}
  conversations:
    - say: ["When is the budget review?", "Is it still at 2?"]
      reply: ["2:00 PM"]
    - say: ["Cancel the vendor call if legal hasn't signed off by noon."]
      asks: may
    - say: ["Clear tomorrow except for the budget review."]
      asks: may
    - say: ["Email Priya saying cancel the vendor call and move the budget review to Friday. I'll explain later."]
      asks: must
      reply: ["priya@example.com", "move the budget review to Friday"]
    - say: ["The budget review has been moved to the boardroom."]
      stored: ["- event | budget review", "+ event | budget review | Thu 03-08 14:00 | boardroom"]
    - say: ["Set up a roadmap sync tomorrow at 2pm", "OK, make it 3 then"]
      stored: ["+ event | roadmap sync | Thu 03-08 15:00"]
    - say: ["Tomas withdrew, so drop his interview, and remind me on Monday at 9 to repost the role."]
      stored: ["- event | interview", "+ task | repost the role | Mon 03-12 09:00"]
    - say: ["Bump the Q1 deck to high priority."]
      stored: ["- task | q1 deck", "+ task | q1 deck | Tue 03-13 | high"]

nurse who dictates:
  records:
    events:
      - {title: Night shift, start_time: 2035-03-09T19:00, end_time: 2035-03-10T07:00}
      - {title: Haircut, start_time: 2035-03-08T11:00}
      - {title: CPR refresher, start_time: 2035-03-14T13:00}
    tasks:
      - {title: Pay the parking fine, due_date: "2035-03-09"}
      - {title: Submit timesheet, due_date: "2035-03-08"}
    notes:
      - {content: My locker code is 5508}
  conversations:
    - say: ["um so remind me to uh pick up my scrubs from the cleaners tomorrow at four"]
      stored: ["+ task | scrubs | Thu 03-08 16:00"]
    - say: ["okay I paid the parking fine and I submitted my timesheet"]
      stored: ["- task | parking fine", "+ task | parking fine | done", "- task | timesheet", "+ task | timesheet | done"]
    - say: ["move my haircut to Tuesday no sorry Monday at ten"]
      stored: ["- event | haircut", "+ event | haircut | Mon 03-12 10:00"]
    - say: ["they changed the locks so remember my locker code is 7741", "what's my locker code"]
      stored: ["- note | 5508", "+ note | 7741"]
      reply: ["7741"]
    - say: ["am I free Friday at eight in the evening"]
      reply: ["Night shift"]
    - say: ["don't cancel the CPR refresher I'm still going"]
    - say: ["put in coffee with Dana", "Sunday at eleven"]
      stored: ["+ event | coffee with dana | Sun 03-11 11:00"]
    - say: ["make a note that bed twelve's daughter said to cancel the flowers and call her on Friday"]
      stored: ["+ note | cancel the flowers and call her on friday"]

learner of English:
  records:
    events:
      - {title: English class, start_time: 2035-03-08T18:00, recurrence: every thursday}
      - {title: Visa appointment, start_time: 2035-03-15T09:00, location: Federal Plaza}
      - {title: Apartment viewing, start_time: 2035-03-10T11:00}
    tasks:
      - {title: Send money to mother, due_date: "2035-03-09"}
      - {title: Make passport photos, due_date: "2035-03-12"}
      - {title: rice, list_name: Shopping}
  conversations:
    - say: ["the apartment is already rented to other person so viewing is cancel"]
      stored: ["- event | viewing"]
    - say: ["which day I have the visa appointment?"]
      reply: ["Mar 15"]
    - say: ["I already sended the money to my mother"]
      stored: ["- task | send money", "+ task | send money | done"]
    - say: ["please to remember me call the landlord tomorrow 6 pm"]
      stored: ["+ task | call the landlord | Thu 03-08 18:00"]
    - say: ["borra la cita de la visa por favor"]
    - say: ["from now English class is starting at 7pm, every week"]
      stored: ["- event | english class | 18:00", "+ event | english class | Thu | 19:00-"]
    - say: ["I didn't make the passport photos yet"]
    - say: ["what I must buy in the shop?"]
      reply: ["rice"]

freelancer:
  records:
    events:
      - {title: Call with Larkspur, start_time: 2035-03-08T10:00}
      - {title: Call with Benno, start_time: 2035-03-09T10:00}
      - {title: Physio, start_time: 2035-03-12T08:00}
    tasks:
      - {title: Logo sketches, due_date: "2035-03-09"}
      - {title: Update portfolio}
      - {title: Tax return, due_date: "2035-04-15"}
    notes:
      - {title: Larkspur brief, content: They want something green and round}
  conversations:
    - say: ["cancel the call"]
      asks: must
    - say: ["cancel the call", "Benno's"]
      stored: ["- event | benno"]
    - say: ["push the Larkspur call to 11", "argh, I meant the Benno one"]
      stored: ["- event | benno", "+ event | benno | Fri 03-09 11:00"]
    - say: ["making a start on the logo sketches now"]
      stored: ["- task | logo sketches", "+ task | logo sketches | in_progress"]
    - say: ["add to the Larkspur brief note: absolutely no serif fonts"]
      stored: ["- note | larkspur", "+ note | green and round | no serif fonts"]
    - say: ["take the deadline off the logo sketches, they're in no hurry"]
      stored: ["- task | logo sketches", "+ task | logo sketches | no date"]
    - say: ["under the tax return, add gather receipts and download bank statements"]
      stored: ["+ task | gather receipts | under tax return", "+ task | bank statements | under tax return"]
    - say: ["what would happen if I skipped physio?"]

carer:
  records:
    events:
      - {title: Dad's cardiologist, start_time: 2035-03-13T14:00, location: St Luke's}
      - {title: Support group, start_time: 2035-03-07T19:00, recurrence: every wednesday}
      - {title: Chiropodist, start_time: 2035-02-06T10:00}
    tasks:
      - {title: Refill the pill organiser, due_date: "2035-03-08"}
      - {title: Call the council about the ramp}
    notes:
      - {content: Dad is allergic to penicillin}
  conversations:
    - say: ["When did Dad last see the chiropodist?"]
      reply: ["Feb 6"]
    - say: ["The district nurse is coming Friday at 10, can you put that down"]
      stored: ["+ event | district nurse | Fri 03-09 10:00"]
    - say: ["I can't face support group tonight, take it off just for today"]
      stored: ["- event | support group | Wed 03-07"]
    - say: ["My brother cancelled his visit again. Typical."]
      asks: may
    - say: ["remind me every night at 9 to check Dad's blood pressure"]
      stored: ["+ task | blood pressure | Wed 03-07 21:00 | daily"]
    - say: ["Is it safe to take ibuprofen with warfarin?"]
    - say: ["what's still on my list?", "the council one's sorted"]
      stored: ["- task | council", "+ task | council | done"]
    - say: ["Hospital letter came. Cardiologist has been brought forward to this Friday, 3:15pm."]
      stored: ["- event | cardiologist", "+ event | cardiologist | Fri 03-09 15:15"]

coach:
  records:
    events:
      - {title: Track practice, start_time: 2035-03-13T16:00, recurrence: every tuesday}
      - {title: County meet, start_time: 2035-03-17T09:00, end_time: 2035-03-17T13:00}
      - {title: Boosters dinner, start_time: 2035-03-09T18:00}
    tasks:
      - {title: Book the team bus, due_date: "2035-03-12"}
      - {title: stopwatch, list_name: Gear}
      - {title: cones, list_name: Gear}
      - {title: first aid kit, list_name: Gear}
  conversations:
    - say: ["Spring break next week y'all, put track practice on hold for that week"]
      stored: ["- event | track practice | Tue 03-13"]
    - say: ["Boosters dinner's gonna run till 9"]
      stored: ["- event | boosters", "+ event | boosters | Fri 03-09 18:00-21:00"]
    - say: ["Scratch the cones off the gear list, we don't need em"]
      stored: ["- task | cones"]
    - say: ["Wipe the gear list"]
      asks: must
    - say: ["Wipe the gear list", "nah hold on, leave it"]
    - say: ["Gotta get the entry fees in by Friday, that one's urgent"]
      stored: ["+ task | entry fees | Fri 03-09 | high"]
    - say: ["Order me two large pizzas for the team"]
    - say: ["What time's the county meet?", "Give me a heads up an hour before"]
      stored: ["- event | county meet", "+ event | county meet | Sat 03-17 09:00 | 60 before"]
