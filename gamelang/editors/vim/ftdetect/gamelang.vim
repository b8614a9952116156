" Vim reads this folder inside its own autocommand group.
" vint: -ProhibitAutocmdWithNoGroup
autocmd BufNewFile,BufRead *.[gG][lL] setfiletype gamelang
