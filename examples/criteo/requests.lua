-- For wrk: posts the lines of a file in turn, and fails unless every answer is a success.
local requests, sent = {}, 0

function init(arguments)
  for body in io.lines(arguments[1]) do
    requests[#requests + 1] = wrk.format("POST", nil, nil, body)
  end
end

function request()
  sent = sent + 1
  return requests[sent % #requests + 1]
end

function done(summary)
  local errors = summary.errors
  local failed = errors.connect + errors.read + errors.write + errors.status + errors.timeout
  print(string.format("%d requests, %d failed", summary.requests, failed))
  io.stdout:flush()
  os.exit((failed == 0 and summary.requests > 0) and 0 or 1)
end
