" Run from the folder above: nvim --clean --headless -S test/run.vim
scriptencoding utf-8

" In the sample, a § marks each word that is a keyword.
function! s:MarkKeywords(number) abort
  let l:marked = getline(a:number)
  for l:column in range(len(l:marked), 1, -1)
    let l:group = synIDattr(synID(a:number, l:column, 0), 'name')
    if l:group =~# 'Keyword\|Declaration\|Conditional\|Repeat\|Constant' && l:marked =~# '\<\%' . l:column . 'c\l'
      let l:marked = strpart(l:marked, 0, l:column - 1) . '§' . strpart(l:marked, l:column - 1)
    endif
  endfor
  return l:marked
endfunction

function! s:Test() abort
  let &runtimepath .= ',' . escape(getcwd(), ',')
  runtime ftdetect/gamelang.vim
  let l:marked = readfile('test/sample.txt')

  edit sample.gl
  call assert_equal(['gamelang', '// %s'], [&filetype, &commentstring])
  call setline(1, map(copy(l:marked), {_, line -> trim(substitute(line, '§', '', 'g'))}))
  silent normal! gg=G
  for l:number in range(1, len(l:marked))
    call assert_equal(l:marked[l:number - 1], s:MarkKeywords(l:number))
  endfor

  let l:syntax = execute('syntax list')
  for l:line in readfile('../../src/syntax/grammar.pest')
    let l:keyword = matchstr(l:line, '^keyword_\zs\w\+')
    call assert_true(empty(l:keyword) || l:syntax =~# '\<' . l:keyword . '\>', 'no rule for ' . l:keyword)
  endfor
endfunction

try
  call s:Test()
catch
  call add(v:errors, v:throwpoint . ': ' . v:exception)
endtry
for s:error in v:errors
  echomsg s:error
endfor
execute empty(v:errors) ? 'quitall!' : 'cquit'
