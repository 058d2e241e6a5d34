// The HTML of a site. It shows a still of each preset by itself, and player.js makes that move.
#pragma once

#include "site/card.h"

// Every page has this line, by which it is known again.
#define PAGE_STYLE "<link rel=\"stylesheet\" href=\"" SITE_FOLDER "/style.css\">"

// `pictured` gives the frames and figures, and `latest` the messages. They differ when a preview has a fault.
void page_add_card(const card_t *pictured, const card_t *latest, buffer_t *cards);

// A live page asks for its updates.
void page_write(const char *title, const char *cards, bool live, buffer_t *page);

// A script that hands a live page its card.
void page_write_update(const char *card, bool live, buffer_t *script);
