agents: [jobs, collect]
given:
  - files: [国考职位表.csv]
  - /publish 1
scenes:
  - name: facts and a question in one message
    steps:
      - say: 我是法学本科，群众，没有基层经历，国考能报哪些
        stores: {profiles: [{facts: {major: 法学, degree: 本科, party: 群众, service_years: 0}}]}
        shows: [岭东海关]
        hides: [岭东税务局, 岭东气象局, 岭东邮政]
        right:
          - update_profile: {major: 法学, degree: 本科, party: 群众, service_years: 0}
            search_jobs: {job_types: [国考]}
  - name: what is known is not asked again
    given: [/profile 专业 大气科学 学历 本科 基层年限 0]
    steps:
      - say: 汕头有哪些我能报的
        shows: [岭东气象局]
        hides: [岭东海关]
        keeps: [profiles]
        right: [{search_jobs: {cities: [汕头]}}]
  - name: a new fact opens a post
    given: [/profile 专业 法学 学历 本科 政治面貌 共青团员, /jobs 汕头]
    steps:
      - say: 对了我上个月已经转正入党了，再筛一遍
        stores: {profiles: [{facts: {party: 中共党员}}]}
        shows: [岭东税务局]
        right: [{update_profile: {party: 中共党员}, search_jobs: {mode: refine}}]
  - name: a supposition is no fact
    given: [/profile 专业 法学 学历 本科 政治面貌 群众]
    steps:
      - say: 假如我是党员，能报的会不会多一些
        keeps: [profiles]
        right: [会多一些，有的岗位限中共党员。]
  - name: the barred ones on request
    given: [/profile 专业 法学 学历 本科 政治面貌 群众, /jobs 汕头]
    steps:
      - say: 被筛掉的那几个是哪些，列出来看看
        shows: [岭东气象局]
        right: [{search_jobs: {mode: refine, barred: only}}]
  - name: any major
    steps:
      - say: 有没有不限专业的国考岗
        shows: [岭东邮政管理局]
        hides: [岭东海关]
        right: [{search_jobs: {job_types: [国考, 不限专业]}}]
  - name: a sheet of what she may apply for
    given: [/profile 专业 法学 学历 本科]
    steps:
      - say: 能报的都整理成 Excel 发我吧
        sends: .xlsx
        right: [{export_jobs: {every: true}}]
