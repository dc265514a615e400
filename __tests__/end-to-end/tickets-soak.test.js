// Ninety simulated days of a branch, with a go at the tickets every third day while the API fails at random.
import { A, limited } from '../support/scenes.js'
import { cases, ctest, gtest, host, on, random, reseed } from '../support/simulate.js'
import { days, tend } from '../support/tickets.js'

const FAMILY = [0, 1, 2, 3].map(n => ({ name: `All/Lstm.Forward/${n}`, ms: 300 }))

test.each((process.env.SOAK_SEEDS ?? '1').split(','))(
  'seed %s ends with one ticket for each planted cause, and none for an innocent test',
  async seed => {
    reseed(Number(seed))
    const tests = [...cases(40), ...FAMILY, { name: 'Db.Load', ms: 300 }, { name: 'Stream.Drains', ms: 300 }]
    const ran = (options = {}, name = `lab-${Math.floor(random() * 6)}`) =>
      on(host(name), ctest({ suite: gtest(tests, options) }))
    function jobsOf(day) {
      const fail = day >= 35 && day < 60 ? { 'Db.Load': 'no such table' } : {}
      const mishaps = [
        day < 25 && day % 4 === 1 && ran({ fail: { ...fail, [FAMILY[day % 3].name]: 'the state differs' } }),
        day > 50 && day % 9 === 0 && ran({ hang: 'Stream.Drains' }),
        day % 13 === 0 && ran({ pace: 6 }, 'lab-slow'),
        random() < 0.1 && limited()
      ]
      return { [A]: [...mishaps.filter(Boolean), ran({ fail })] }
    }
    const all = days(1, 90, jobsOf)
    const issues = []
    let faults = 0
    // A write may be refused before it takes effect, or its answer may be lost afterwards.
    function intercept(request, response) {
      if (random() > (request.url.includes('/issues') ? 0.25 : 0.002)) return false
      faults++
      if (request.method !== 'GET' && random() < 0.5) return void (response.end = () => response.destroy())
      response.writeHead(request.method === 'GET' ? 404 : 502).end('{}')
      return true
    }
    for (let day = 3; day <= 90; day += 3)
      await tend(all.slice(90 - day), { issues, intercept }, { most: 45 }).catch(() => {})
    await tend(all, { issues }, { most: 45 })

    expect(faults).toBeGreaterThan(10)
    expect(issues.map(({ title, state }) => `${state} ${title}`).sort()).toEqual([
      'closed Broken test: Db.Load',
      'closed Flaky test: All/Lstm.Forward/*',
      'open Faulty machine: lab-slow',
      'open Hanging test: Stream.Drains'
    ])
  },
  900_000
)
