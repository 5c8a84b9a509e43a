-- For wrk. The argument is the number of users.
local users

function init(arguments)
  users = tonumber(arguments[1])
end

function request()
  local body = string.format('{"data":{"request":[{"user_id":%d}]}}', math.random(users) - 1)
  return wrk.format("POST", nil, nil, body)
end

function done(summary, latency)
  local errors = summary.errors
  local failed = errors.connect + errors.read + errors.write + errors.status + errors.timeout
  print(summary.requests, failed, summary.duration, latency:percentile(50), latency:percentile(99))
end
