"""From words to what they name: “the dentist” to a record, “friday” to a day."""
