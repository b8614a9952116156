if exists('b:did_indent')
  finish
endif
let b:did_indent = 1

setlocal indentexpr=GamelangIndent(v:lnum) indentkeys=0{,0},0),0],0.,!^F,o,O

let b:undo_indent = 'setlocal indentexpr< indentkeys<'

" One step in from the line that opened the innermost bracket, and one more where a line goes on.
function! GamelangIndent(number) abort
  let l:line = getline(a:number)
  if s:SyntaxAt(a:number, 1) ==# 'gamelangBlockComment' && l:line !~# '^/\*'
    return -1
  endif
  " The indent in a string is part of its value.
  if a:number > 1 && s:EndsInString(a:number - 1)
    return -1
  endif
  let [l:opener, l:bracket] = s:Opener(a:number)
  let l:outer = l:opener ? indent(l:opener) : -shiftwidth()
  if l:bracket ==# '{' && s:IsClause(getline(l:opener))
    let l:outer -= shiftwidth()
  endif
  if l:line =~# '^\s*[])}]'
    return max([l:outer, 0])
  endif
  return l:outer + shiftwidth() * (l:bracket !~# '[[(]' && s:GoesOn(a:number, l:bracket) ? 2 : 1)
endfunction

" The line and the character of the innermost bracket that is open where a line starts.
function! s:Opener(number) abort
  call cursor(a:number, 1)
  let l:skip = 's:IsText(line("."), col("."))'
  let l:declaration = max([search('^\l\+ ', 'bnW', 0, 0, l:skip), 1])
  let [l:opener, l:column] = searchpairpos('[[({]', '', '[])}]', 'bnW', l:skip, l:declaration)
  return [l:opener, strpart(getline(l:opener), l:column - 1, 1)]
endfunction

function! s:GoesOn(number, bracket) abort
  let l:line = getline(a:number)
  let l:previous = prevnonblank(a:number - 1)
  " Between braces, a comma ends an item.
  let l:operators = '[-+*/%&|^=]|[=-]\>|\s\?\?' . (empty(a:bracket) ? '|,' : '')
  let l:operator = match(getline(l:previous), '\v%(' . l:operators . ')%(\s*$|\s+//)')
  return l:line =~# '\v^\s*%([.+*%&|^<>]|-\s|/[^/*]|\?[?.]|[=!]\=)'
        \ || (l:operator >= 0 && !s:IsText(l:previous, l:operator + 1))
        \ || s:IsClause(l:line)
endfunction

" The second group also starts statements and members, but those have a brace or an arrow.
function! s:IsClause(line) abort
  return a:line =~# '\v^\s*%(before|raises|adds|removes|extends|over|then|within)\s+%(%(is|has)>)@!\k'
        \ || (a:line =~# '\v^\s*%(in|if|for|after|every)\s+[[:keyword:](!]' && a:line !~# '\v\.@<!\{|-\>')
endfunction

function! s:EndsInString(number) abort
  let l:items = synstack(a:number, len(getline(a:number)) + 1)
  return !empty(l:items) && synIDattr(l:items[0], 'name') ==# 'gamelangLongString'
endfunction

function! s:IsText(number, column) abort
  return s:SyntaxAt(a:number, a:column) =~# 'Comment\|String\|Escape'
endfunction

function! s:SyntaxAt(number, column) abort
  return synIDattr(synID(a:number, a:column, 0), 'name')
endfunction
