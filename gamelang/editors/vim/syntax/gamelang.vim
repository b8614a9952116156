if exists('b:current_syntax')
  finish
endif
let b:current_syntax = 'gamelang'

" Block comments nest, so only the start of the file is a sure place to begin.
syntax sync fromstart

" Of two matches that start at one place, the later wins.
syntax match gamelangFunction /\<\K\k*\ze(\|\%(\<\%(fn\|script\)\s\+\)\@12<=\K\k*/
syntax match gamelangType /\<[[:upper:]]\k*/
syntax match gamelangConstant /\<[[:upper:]][[:upper:]0-9_]\+\>/
syntax match gamelangAttribute /@\K\k*/
syntax match gamelangNumber /\v<%(0[xX][0-9a-fA-F_]+|\d[0-9_]*%(\.\d[0-9_]*)?%([eE][+-]?\d[0-9_]*)?f?)>/

syntax keyword gamelangKeyword let var mut is has spawn despawn raise goto assert break continue return
syntax keyword gamelangConditional if else match
syntax keyword gamelangRepeat for in while
syntax keyword gamelangConstant true false null self

" The other keywords are also names, so each is known by what stands around it.
let s:before_name = '\ze\s+%(%(in|is|has|if|for|to|from|seconds|ticks)>)@!\K'
let s:item_start = '%(^\s*|[{,]\s*)@40<='
let s:after_operand = '%(%(\k|[])}"]|\k!)\s+)@8<=%(<%(let|var|mut|if|in|for|while|match|return|assert|wait|until)\s+)@16<!'
let s:statement_start = '%(^\s*|[{;]\s+|\=\>\s*)@40<='
let s:not_in_head = '%(%(<%(if|while|in|when|is|has)\s+!?|[.<&|]\s*|[=!]\=\s*|\s\>\s*)@16<!)'

function! s:Words(group, before, words, after) abort
  " The look-behind is slow, so it is tried only where one of the words stands.
  let l:words = '%(%(' . join(split(a:words), '|') . ')>)'
  execute 'syntax match' a:group '#\v<' . l:words . '@=' . a:before . l:words . a:after . '#'
endfunction

call s:Words('gamelangKeyword', '', 'add remove new run', s:before_name)
call s:Words('gamelangKeyword', s:after_operand, 'to from over seconds ticks', '')
call s:Words('gamelangKeyword', s:after_operand, 'after before every raises adds removes extends', '')
call s:Words('gamelangKeyword', s:item_start, 'when after every over', '\ze\s+[[:keyword:](!]')
call s:Words('gamelangKeyword', s:item_start, 'before raises adds removes extends', s:before_name)
call s:Words('gamelangKeyword', s:after_operand . '%(<%(event|button|axis|fullaxis|direction|vector|repeat|then)\s+)@16<!', 'held then within', '')
call s:Words('gamelangKeyword', '%(^\s*)@40<=', 'then within', '\ze\s+%(%(in|is|has|for)>)@!\k')
call s:Words('gamelangKeyword', s:item_start, 'enter exit suspend resume update script', '\ze\s*\{')
call s:Words('gamelangKeyword', s:not_in_head, 'defer do race together', '\ze\s*\{')
call s:Words('gamelangKeyword', '', 'hurry', '\ze\s+if>')
call s:Words('gamelangKeyword', '', 'start', '\ze\s+%(%(in|is|has|if|for|to|from)>)@!\K\k*\s*%([(.[]|::)')
call s:Words('gamelangKeyword', s:statement_start, 'wait', '\ze%(\s*%($|[;}]|//)|\s*[(-].*<%(seconds|ticks)>)')
call s:Words('gamelangKeyword', '', 'wait', '\ze\s+%(%(in|is|has|if|for|to|from)>)@!\k')
call s:Words('gamelangKeyword', '%(<wait\s+)@8<=', 'until', '')
call s:Words('gamelangKeyword', '%(-\>\s*)@8<=', 'back', '')
call s:Words('gamelangKeyword', '%(<on\s+)@8<=', 'cleanup', '')
call s:Words('gamelangDeclaration', '', 'const struct enum resource component trait switch archetype', s:before_name)
call s:Words('gamelangDeclaration', '', 'fn script system entity render startup event on extern pure type', s:before_name)
call s:Words('gamelangDeclaration', '', 'machine extend state default stack context', s:before_name)
call s:Words('gamelangDeclaration', '', 'button axis fullaxis direction vector repeat', s:before_name)
call s:Words('gamelangDeclaration', s:item_start, 'settings', '\ze\s*\{')
call s:Words('gamelangDeclaration', '', 'pub', s:before_name)
call s:Words('gamelangDeclaration', s:item_start, 'use', '%(\ze\s*"|' . s:before_name . ')')
call s:Words('gamelangKeyword', s:after_operand, 'as', s:before_name)
call s:Words('gamelangDeclaration', '', 'test', '\ze%(\s*"|\s+fn>)')

syntax match gamelangEscape /\\[nt"\\{}]/ contained
syntax match gamelangFormat /:\d*\%(\.\d\+\)\?\ze}/ contained containedin=gamelangValue
syntax region gamelangValue matchgroup=gamelangBrace start=/{/ end=/}\|$/ contained contains=TOP
syntax region gamelangBraces start=/{/ end=/}\|$/ contained containedin=gamelangValue,gamelangBraces contains=TOP
syntax region gamelangString start=/"/ end=/"\|$/ contains=gamelangEscape,gamelangValue
syntax region gamelangString start=/\%(\<\%(test\|use\)\s*\)\@16<="/ end=/"\|$/ contains=gamelangEscape
syntax region gamelangLongString start=/"""/ end=/"\{3,}/ contains=gamelangEscape,gamelangValue

syntax match gamelangComment '//.*' contains=@Spell
syntax match gamelangDocComment '////\@!.*' contains=@Spell
syntax region gamelangBlockComment start='/\*' end='\*/' contains=gamelangBlockComment,@Spell

highlight default link gamelangAttribute PreProc
highlight default link gamelangBlockComment Comment
highlight default link gamelangBrace Special
highlight default link gamelangComment Comment
highlight default link gamelangConditional Conditional
highlight default link gamelangConstant Constant
highlight default link gamelangDeclaration Keyword
highlight default link gamelangDocComment SpecialComment
highlight default link gamelangEscape SpecialChar
highlight default link gamelangFormat Special
highlight default link gamelangFunction Function
highlight default link gamelangKeyword Keyword
highlight default link gamelangLongString String
highlight default link gamelangNumber Number
highlight default link gamelangRepeat Repeat
highlight default link gamelangString String
highlight default link gamelangType Type
