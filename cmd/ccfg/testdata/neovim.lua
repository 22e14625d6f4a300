-- Exercises each feature of `ccfg lsp`, and prints the resulting editor state.
local function print_line(...) io.stdout:write(table.concat({ ... }, ' '), '\n') end
local function wait_until(description, condition) assert(vim.wait(60000, condition, 10), 'timeout: ' .. description) end
local function get_buffer_path(buffer) return vim.fn.fnamemodify(vim.api.nvim_buf_get_name(buffer), ':.') end

local function open_file(file)
  vim.cmd.edit(file)
  wait_until('client', function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)
end

local function send_request(method)
  local client = vim.lsp.get_clients({ bufnr = 0 })[1]
  return client:request_sync(method, vim.lsp.util.make_position_params(0, client.offset_encoding), 60000).result, client
end

local function print_diagnostics(count)
  wait_until(count .. ' diagnostics', function() return #vim.diagnostic.get() == count end)
  local lines = vim.tbl_map(function(d)
    vim.fn.bufload(d.bufnr)
    return get_buffer_path(d.bufnr) .. ' ' .. d.code .. ' ' .. vim.api.nvim_buf_get_text(d.bufnr, d.lnum, d.col, d.end_lnum, d.end_col, {})[1]
  end, vim.diagnostic.get())
  table.sort(lines)
  print_line('problems:', table.concat(lines, '; '))
end

local function go_to_definition()
  local from = vim.api.nvim_get_current_buf()
  vim.lsp.buf.definition()
  wait_until('jump', function() return vim.api.nvim_get_current_buf() ~= from end)
  print_line('definition:', get_buffer_path(0))
end

open_file('CLAUDE.md')
print_diagnostics(1)
vim.api.nvim_buf_set_lines(0, -1, -1, true, { '😀 é @docs/gone.md' })
print_diagnostics(2)

vim.api.nvim_buf_set_lines(0, -2, -1, true, { '😀 é @docs/a' })
vim.cmd('normal! G$')
local items, client = send_request('textDocument/completion')
vim.lsp.util.apply_text_edits({ items[1].textEdit }, vim.api.nvim_get_current_buf(), client.offset_encoding)
print_line('completed:', vim.api.nvim_get_current_line())
local hover = send_request('textDocument/hover').contents.value
print_line('hover:', hover:match('`(.-)`'), hover:match('(%d+)%D+(%d+)%D+(%d+)'))
go_to_definition()

open_file('.claude/settings.json')
vim.fn.search('},')
vim.lsp.buf.code_action({ apply = true })
print_diagnostics(0)
print_line('fixed:', vim.api.nvim_get_current_line())
vim.fn.search('stop.sh')
go_to_definition()

client:stop()
wait_until('exit', function() return client:is_stopped() end)
