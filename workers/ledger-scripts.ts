// Each change to a run is one Lua script, so it happens whole or not at all. A client that reconnects sends its
// last command again, so each is also safe to repeat.

/** A run's keys, beside the two that list all runs. */
export const RUN_KEYS = ["state", "batches", "done", "results", "errors", "failures", "retrying", "patches", "removed"];

const PRELUDE = `
  local runs, active, ${RUN_KEYS.join(", ")} = unpack(KEYS)
  local id = table.remove(ARGV, 1)
  local time = redis.call('TIME')
  local now = time[1] * 1000 + math.floor(time[2] / 1000)
  local function get(field) return tonumber(redis.call('HGET', state, field) or 0) end
  local function set(...) redis.call('HSET', state, ...) end
  local function add(field, amount) return redis.call('HINCRBY', state, field, string.format('%d', amount)) end
  local function list()
    local isOver = get('isSealed') > 0 and get('doneBatches') == get('batches') and redis.call('HLEN', failures) == 0
    redis.call((isOver or get('isCancelled') > 0) and 'SREM' or 'SADD', active, id)
  end
  local function noteFailure(position, failure)
    add('heldBytes', #failure - redis.call('HSTRLEN', failures, position))
    if failure == '' then redis.call('HDEL', failures, position) else redis.call('HSET', failures, position, failure) end
  end
  local function noteError(line)
    if redis.call('LLEN', errors) < 100 then redis.call('RPUSH', errors, line) end
  end`;

/** Gives nil where the run is gone. */
const onRun = (body: string): string =>
  `${PRELUDE}\n  if redis.call('EXISTS', state) == 0 then return false end${body}`;

/** For a step towards freeing memory. A Redis that is full lets a script go on if its first write is a deletion. */
const evenWhenFull = (body: string): string => onRun(`\n  redis.call('DEL', removed)${body}`);

export const SCRIPTS = {
  /** Gives the id that has the name, which is this one if the name was free. */
  create: `${PRELUDE}
    local name = table.remove(ARGV, 1)
    if redis.call('HSETNX', runs, name, id) == 1 then set('name', name, 'createdAt', now, unpack(ARGV)) list() end
    return redis.call('HGET', runs, name)`,

  read: onRun(`
    return {redis.call('HGETALL', state), now, redis.call('HLEN', failures), redis.call('SCARD', retrying), redis.call('HLEN', patches)}`),

  update: evenWhenFull(`
    set(unpack(ARGV)) list() return 1`),

  submitting: evenWhenFull(`
    set('submitterAt', now, 'expected', ARGV[1], 'isHeldBack', ARGV[2], 'isCollecting', ARGV[3]) return 1`),

  /** Ends the input, unless another submitter has added more. */
  seal: evenWhenFull(`
    if get('batches') == tonumber(ARGV[1]) then set('isSealed', 1) list() end return 1`),

  fixVersion: onRun(`
    redis.call('HSETNX', state, 'version', ARGV[1]) return redis.call('HGET', state, 'version')`),

  /** Gives the bytes held, or -1 if the batch does not follow the last or is not the one of that number. */
  append: onRun(`
    local number, summary, count, bytes = tonumber(ARGV[1]), ARGV[2], ARGV[3], ARGV[4]
    if number == get('batches') and get('isCancelled') == 0 then
      redis.call('RPUSH', batches, summary)
      add('batches', 1) add('documents', count) add('heldBytes', bytes) set('isSealed', 0) list()
    end
    return redis.call('LINDEX', batches, number) == summary and get('heldBytes') or -1`),

  /** Takes a batch's results once. After its fixed arguments come the position, error and failure of each failed document. */
  commit: evenWhenFull(`
    local number, summary, count, bytes, compressed, unrecorded = unpack(ARGV, 1, 6)
    if get('isCancelled') > 0 or redis.call('LINDEX', batches, number) ~= summary then return 0 end
    if redis.call('GETBIT', done, number) == 1 then return 0 end
    redis.call('HSET', results, number, compressed)
    redis.call('SETBIT', done, number, 1)
    add('doneBatches', 1) add('done', count) add('heldBytes', #compressed - bytes) add('unrecorded', unrecorded)
    for i = 7, #ARGV, 3 do
      add('failed', 1)
      if ARGV[i + 2] == '' then noteError(ARGV[i + 1]) else noteFailure(ARGV[i], ARGV[i + 2]) end
    end
    if get('sampleAt') == 0 then set('nextAt', now, 'nextDone', get('done')) end
    if get('sampleAt') == 0 or now - get('nextAt') > 10000 then
      set('sampleAt', get('nextAt'), 'sampleDone', get('nextDone'), 'nextAt', now, 'nextDone', get('done'))
    end
    list() return 1`),

  retry: onRun(`
    if redis.call('HEXISTS', failures, ARGV[1]) == 0 then return 0 end
    redis.call('SADD', retrying, ARGV[1]) list() return 1`),

  commitRetry: onRun(`
    local position, line, failure, fault, unrecorded = unpack(ARGV)
    if redis.call('SREM', retrying, position) == 0 then return 0 end
    noteFailure(position, failure) add('unrecorded', unrecorded)
    if fault ~= 'crashed' then redis.call('HSET', patches, position, line) end
    if fault == 'bad' then noteError(line) elseif fault == '' then add('failed', -1) end
    list() return 1`),

  claim: evenWhenFull(`
    set('output', ARGV[1]) return add('claims', 1)`),

  /** Drops the results before a batch, for the collector with the last claim. */
  release: evenWhenFull(`
    local claim, upTo, documents, output, witness = tonumber(ARGV[1]), tonumber(ARGV[2]), unpack(ARGV, 3)
    if claim ~= get('claims') or upTo < get('collectedBatches') then return 0 end
    for number = get('collectedBatches'), upTo - 1 do
      if redis.call('HEXISTS', results, number) == 0 then return 0 end
    end
    for number = get('collectedBatches'), upTo - 1 do
      add('heldBytes', -redis.call('HSTRLEN', results, number))
      redis.call('HDEL', results, number)
    end
    set('collectedBatches', upTo, 'collected', documents, 'output', output, 'witness', witness) return 1`),

  /** Leaves a note for a day, by which a submitter tells this from a crash of Redis. */
  remove: onRun(`
    redis.call('HDEL', runs, redis.call('HGET', state, 'name'))
    redis.call('SREM', active, id)
    redis.call('UNLINK', unpack(KEYS, 3))
    redis.call('SET', removed, 1, 'EX', 86400) return 1`),
};
