# Model-written sentences. Each contradicts the `norm` at those offsets in one of CUAD's training contracts, in other
# words, and is planted `at` an offset far from it.
- contract: NeoformaInc_19991202_S-1A_EX-10.26_5224521_EX-10.26_Co-Branding Agreement
  split: train
  norm: [48766, 48998]
  at: 7708
  kind: Object
  sentence: Amounts due for a calendar quarter shall be paid to the other Party no later than sixty (60) days after that
    quarter ends.
- contract: MEDIWOUNDLTD_01_15_2014-EX-10.6-SUPPLY AGREEMENT
  split: train
  norm: [40947, 41223]
  at: 5878
  kind: Structure
  sentence: Either party is free to assign its rights and obligations under this Agreement to anyone without consent.
- contract: IVILLAGEINC_03_17_1999-EX-10.16-SPONSORSHIP AGREEMENT
  split: train
  norm: [21652, 21810]
  at: 2164
  kind: Object
  sentence: The laws of Delaware govern this Agreement.
- contract: MidwestEnergyEmissionsCorp_20080604_8-K_EX-10.2_3093976_EX-10.2_Content License Agreement
  split: train
  norm: [13029, 13279]
  at: 27606
  kind: Object
  sentence: If a party breaches a material provision, the other may terminate this Agreement on ten (10) days' written
    notice unless the breach is cured.
- contract: KALLOINC_11_03_2011-EX-10.1-STRATEGIC ALLIANCE AGREEMENT
  split: train
  norm: [29136, 29302]
  at: 52344
  kind: Object
  sentence: Agent shall have the exclusive right to distribute the Kallo Mobile care suite of products to commercial end
    users.
- contract: PROLONGINTERNATIONALCORP_03_23_1998-EX-10.16-SPONSORSHIP AGREEMENT
  split: train
  norm: [10229, 10553]
  at: 3675
  kind: Object
  sentence: Sabco must carry spectator liability insurance of at least $5,000,000 during the term.
- contract: NlsPharmaceuticsLtd_20200228_F-1_EX-10.14_12029046_EX-10.14_Development Agreement
  split: train
  norm: [53912, 54056]
  at: 10645
  kind: Object
  sentence: The obligations of confidentiality survive for three years after this Agreement is terminated or expires.
- contract: FEDERATEDGOVERNMENTINCOMESECURITIESINC_04_28_2020-EX-99.SERV AGREE-SERVICES AGREEMENT
  split: train
  norm: [7729, 7843]
  at: 1618
  kind: Object
  sentence: This Agreement is to be interpreted under New Jersey law.
- contract: ENTRUSTINC_07_24_1998-EX-10.5-STRATEGIC ALLIANCE AGREEMENT
  split: train
  norm: [44597, 44954]
  at: 4317
  kind: Structure
  sentence: A Party may transfer any right or interest under this Agreement without the other Party's consent.
- contract: PenntexMidstreamPartnersLp_20150416_S-1A_EX-10.4_9042833_EX-10.4_Transportation Agreement
  split: train
  norm: [37900, 38209]
  at: 5971
  kind: Structure
  sentence: Transporter is not liable for Taxes or surcharges that a Governmental Authority imposes on the Transportation
    System.
- contract: MANAKOASERVICESCORP_11_21_2007-EX-7.5-STRATEGIC ALLIANCE AGREEMENT
  split: train
  norm: [4599, 4802]
  at: 11432
  kind: Object
  sentence: MKOS shall deliver the stock certificate or cash payment within 30 days after this Agreement is executed.
- contract: NakedBrandGroupInc_20150731_POS AM (on S-1)_EX-10.75_9196027_EX-10.75_Endorsement Agreement
  split: train
  norm: [1785, 2086]
  at: 40544
  kind: Object
  sentence: This Agreement has an initial term of two (2) years from the Effective Date.
- contract: LUCIDINC_04_15_2011-EX-10.9-DISTRIBUTOR AGREEMENT
  split: train
  norm: [13718, 13878]
  at: 1982
  kind: Object
  sentence: This Agreement shall be governed by and interpreted in accordance with the laws of the State of Illinois.
- contract: FerroglobePlc_20150624_F-4A_EX-10.20_9154746_EX-10.20_Outsourcing Agreement
  split: train
  norm: [13595, 13695]
  at: 23457
  kind: Object
  sentence: The customer shall pay each invoice within 15 days of its date of issue.
- contract: ENTERPRISEPRODUCTSPARTNERSLP_07_08_1998-EX-10.3-TRANSPORTATION CONTRACT
  split: train
  norm: [2258, 2506]
  at: 62486
  kind: Object
  sentence: After the first year either party may terminate this contract by giving the other ninety (90) days' written
    notice.
- contract: SteelVaultCorp_20081224_10-K_EX-10.16_3074935_EX-10.16_Affiliate Agreement
  split: train
  norm: [8971, 9136]
  at: 1313
  kind: Structure
  sentence: Equidata shall have no right to audit the marketing practices or activities of the Marketing Affiliate.
- contract: GULFSOUTHMEDICALSUPPLYINC_12_24_1997-EX-4-AFFILIATE AGREEMENT
  split: train
  norm: [13227, 13307]
  at: 1058
  kind: Object
  sentence: The validity and construction of this Affiliate Agreement are governed by the laws of Florida.
- contract: BORROWMONEYCOM,INC_06_11_2020-EX-10.1-JOINT VENTURE AGREEMENT
  split: train
  norm: [12222, 12324]
  at: 2509
  kind: Structure
  sentence: No Member shall assign or transfer its distribution interest in the Venture.
- contract: DIVERSINETCORP_03_01_2012-EX-4-RESELLER AGREEMENT
  split: train
  norm: [15055, 15243]
  at: 60888
  kind: Object
  sentence: Interest accrues on overdue amounts at 2.5% per month until they are paid in full.
- contract: ORBSATCORP_08_17_2007-EX-7.3-STRATEGIC ALLIANCE AGREEMENT
  split: train
  norm: [3604, 3686]
  at: 15924
  kind: Object
  sentence: This Agreement can be terminated by either party at any time on ninety days' notice in writing.
- contract: EUROPEANMICROHOLDINGSINC_03_06_1998-EX-10.6-DISTRIBUTOR AGREEMENT
  split: train
  norm: [30691, 31036]
  at: 3239
  kind: Object
  sentence: WGT grants Distributor an exclusive right to use and display the Trademarks in the Territory during the Term.
- contract: Magenta Therapeutics, Inc. - Master Development and Manufacturing Agreement
  split: train
  norm: [48090, 48344]
  at: 12937
  kind: Structure
  sentence: Bachem may not use any Magenta Developed Intellectual Property to manufacture the Product.
- contract: COOLTECHNOLOGIES,INC_10_25_2017-EX-10.71-Strategic Alliance Agreement
  split: train
  norm: [4199, 4395]
  at: 10863
  kind: Object
  sentence: A party may terminate this Agreement at any time by giving the other party 15 days' advance written notice.
- contract: INTRICONCORP_03_10_2009-EX-10.22-Strategic Alliance Agreement
  split: train
  norm: [19604, 19851]
  at: 42961
  kind: Object
  sentence: Per unit royalties and fees for services in excess of the quarterly payment are due 45 days after the end
    of the royalty quarter.
- contract: WARNINGMANAGEMENTSERVICESINC_12_10_1999-EX-10-ENDORSEMENT AGREEMENT
  split: train
  norm: [10010, 10197]
  at: 25163
  kind: Object
  sentence: Any payment that is past due will bear interest at 3% per month.
- contract: EmbarkComInc_19991008_S-1A_EX-10.10_6487661_EX-10.10_Co-Branding Agreement
  split: train
  norm: [23649, 23892]
  at: 3613
  kind: Object
  sentence: All actions, claims or proceedings arising out of this Agreement must be brought in the state or federal courts
    located in Chicago, Illinois.
- contract: EmmisCommunicationsCorp_20191125_8-K_EX-10.6_11906433_EX-10.6_Marketing Agreement
  split: train
  norm: [12073, 12227]
  at: 1803
  kind: Structure
  sentence: Programmer is entitled to assign this Agreement without Licensee's consent.
- contract: SMITHELECTRICVEHICLESCORP_04_04_2012-EX-10.26-FLEET MAINTENANCE AGREEMENT
  split: train
  norm: [16984, 17135]
  at: 70881
  kind: Object
  sentence: DCL shall pay the Maintenance Charges within thirty days after the date of SEV's invoice.
- contract: GlobalTechnologiesGroupInc_20050928_10KSB_EX-10.9_4148808_EX-10.9_Content License Agreement
  split: train
  norm: [30351, 30607]
  at: 5228
  kind: Structure
  sentence: Each party may assign this Agreement, in whole or in part, without the consent of the other party.
- contract: PareteumCorp_20081001_8-K_EX-99.1_2654808_EX-99.1_Hosting Agreement
  split: train
  norm: [64228, 64353]
  at: 13036
  kind: Object
  sentence: This Agreement shall be construed under the laws of Germany.
- contract: SmartRxSystemsInc_20180914_1-A_EX1A-6 MAT CTRCT_11351705_EX1A-6 MAT CTRCT_Distributor Agreement
  split: train
  norm: [28220, 28312]
  at: 4009
  kind: Object
  sentence: Arbitration proceedings will be conducted in Denver, Colorado and administered by the AAA.
- contract: OASYSMOBILE,INC_07_05_2001-EX-10.17-OUTSOURCING AGREEMENT
  split: train
  norm: [9112, 9336]
  at: 39865
  kind: Object
  sentence: E.piphany warrants that the Application will perform substantially as described in the Documentation for ninety
    (90) days from the Effective Date.
- contract: THERAVANCEBIOPHARMA,INC_05_08_2020-EX-10.2-SERVICE AGREEMENT
  split: train
  norm: [15673, 15870]
  at: 26302
  kind: Structure
  sentence: The Executive has no obligation to protect the confidentiality of the Confidential Information.
- contract: EtonPharmaceuticalsInc_20191114_10-Q_EX-10.1_11893941_EX-10.1_Development Agreement
  split: train
  norm: [15000, 15106]
  at: 57043
  kind: Structure
  sentence: Aucta may sell products under ETON's names and NDC numbers.
- contract: HUBEIMINKANGPHARMACEUTICALLTD_09_19_2006-EX-10.1-OUTSOURCING AGREEMENT
  split: train
  norm: [4779, 4946]
  at: 1574
  kind: Object
  sentence: Ontario law governs this Agreement, without regard to conflict of law rules.
- contract: XYBERNAUTCORP_07_12_2002-EX-4-SPONSORSHIP AGREEMENT
  split: train
  norm: [18462, 18595]
  at: 42476
  kind: Conditional
  sentence: If the Team wins a race, AJR may use the Licensed Materials to imply XC's endorsement of any other sponsor
    of the Team.
- contract: MARTINMIDSTREAMPARTNERSLP_01_23_2004-EX-10.3-TRANSPORTATION SERVICES AGREEMENT
  split: train
  norm: [10474, 10630]
  at: 1577
  kind: Object
  sentence: Owner shall keep $100,000,000 of insurance coverage for sudden and accidental pollution throughout the Term.
- contract: IOVANCEBIOTHERAPEUTICS,INC_08_03_2017-EX-10.1-STRATEGIC ALLIANCE AGREEMENT
  split: train
  norm: [31012, 31291]
  at: 4672
  kind: Structure
  sentence: The Reports and data compilations that result from the Research shall not be owned by LBIO.
- contract: XACCT Technologies, Inc.SUPPORT AND MAINTENANCE AGREEMENT
  split: train
  norm: [2769, 3096]
  at: 11108
  kind: Object
  sentence: Licensee will pay the fees within forty-five (45) days of invoice.
- contract: GluMobileInc_20070319_S-1A_EX-10.09_436630_EX-10.09_Content License Agreement2
  split: train
  norm: [6684, 6965]
  at: 1228
  kind: Object
  sentence: Licensee's right and license to distribute the KOH Video Clips is non-exclusive.
- contract: IMAGEWARESYSTEMSINC_12_20_1999-EX-10.22-MAINTENANCE AGREEMENT
  split: train
  norm: [8579, 8738]
  at: 17203
  kind: Object
  sentence: Payment of all other charges invoiced by XIMAGE is due 10 days after the invoice is received.
- contract: VITAMINSHOPPECOMINC_09_13_1999-EX-10.26-SPONSORSHIP AGREEMENT
  split: train
  norm: [38021, 38280]
  at: 69400
  kind: Structure
  sentence: Neither party may use the trademarks, service marks or trade names of the other.
- contract: LECLANCHÉ S.A. - JOINT DEVELOPMENT AND MARKETING AGREEMENT
  split: train
  norm: [11788, 11957]
  at: 3911
  kind: Structure
  sentence: Either Party may delegate or transfer its rights and duties under this Agreement without the other Party's
    consent.
- contract: GWG HOLDINGS, INC. - ORDERLY MARKETING AGREEMENT
  split: train
  norm: [8992, 9157]
  at: 15324
  kind: Object
  sentence: The Bank may terminate its engagement on ten days' written notice to the other Parties.
- contract: VitalibisInc_20180316_8-K_EX-10.2_11100168_EX-10.2_Hosting Agreement
  split: train
  norm: [26016, 26159]
  at: 4027
  kind: Object
  sentence: Licensee may terminate this Agreement, with no further obligation, by giving 30 days' written notice.
- contract: CreditcardscomInc_20070810_S-1_EX-10.33_362297_EX-10.33_Affiliate Agreement
  split: test
  norm: [9309, 9401]
  at: 14311
  kind: Structure
  sentence: Chase shall have no responsibility for application forms or related customer service.
- contract: ADAMSGOLFINC_03_21_2005-EX-10.17-ENDORSEMENT AGREEMENT
  split: test
  norm: [17308, 17512]
  at: 3962
  kind: Object
  sentence: If CONSULTANT dies or cannot play tour golf, ADAMS GOLF may end this Agreement by giving five (5) days' written
    notice.
- contract: ETELOS,INC_03_09_2004-EX-10.8-DISTRIBUTOR AGREEMENT
  split: test
  norm: [24625, 24723]
  at: 2489
  kind: Object
  sentence: This Agreement and its interpretation are subject to the laws of the State of Washington.
- contract: ChinaRealEstateInformationCorp_20090929_F-1_EX-10.32_4771615_EX-10.32_Content License Agreement
  split: test
  norm: [21014, 21169]
  at: 41518
  kind: Object
  sentence: The Initial Term begins on the Effective Date and lasts for five (5) years.
- contract: MorganStanleyDirectLendingFund_20191119_10-12GA_EX-10.5_11898508_EX-10.5_Trademark License Agreement
  split: test
  norm: [1498, 1734]
  at: 13366
  kind: Object
  sentence: The license granted to Licensee to use the Brand for the Permitted Activity is exclusive.
- contract: HealthcentralCom_19991108_S-1A_EX-10.27_6623292_EX-10.27_Co-Branding Agreement
  split: test
  norm: [38994, 39197]
  at: 11990
  kind: Structure
  sentence: Each Party shall be free to transfer its rights and obligations hereunder without obtaining consent.
- contract: HEALTHGATEDATACORP_11_24_1999-EX-10.1-HOSTING AND MANAGEMENT AGREEMENT - Escrow Agreement
  split: test
  norm: [29429, 29546]
  at: 4047
  kind: Object
  sentence: The laws of Scotland shall govern this Agreement.
- contract: NeuroboPharmaceuticalsInc_20190903_S-4_EX-10.36_11802165_EX-10.36_Manufacturing Agreement_ Supply Agreement
  split: test
  norm: [12766, 12946]
  at: 4734
  kind: Structure
  sentence: The independent testing laboratory's decision will not bind the Parties.
- contract: LegacyEducationAllianceInc_20200330_10-K_EX-10.18_12090678_EX-10.18_Development Agreement
  split: test
  norm: [10145, 10266]
  at: 34267
  kind: Structure
  sentence: The LEA may use the Licensed Intellectual Property for any purpose during the Term.
- contract: LegacyEducationAllianceInc_20141110_8-K_EX-10.9_8828866_EX-10.9_Endorsement Agreement
  split: test
  norm: [16437, 16600]
  at: 1141
  kind: Structure
  sentence: A Party may assign this Agreement to a third party without the approval of the other Party.
- contract: StaarSurgicalCompany_20180801_10-Q_EX-10.37_11289449_EX-10.37_Distributor Agreement
  split: test
  norm: [46624, 46686]
  at: 3673
  kind: Object
  sentence: Any arbitration will take place in Seattle, Washington.
- contract: HealthcareIntegratedTechnologiesInc_20190812_8-K_EX-10.1_11776966_EX-10.1_Reseller Agreement
  split: test
  norm: [6321, 6526]
  at: 17480
  kind: Object
  sentence: Reseller must pay any shortfall against the MOQ to Supplier no later than 90 days after the Initial Term ends.
- contract: ON2TECHNOLOGIES,INC_11_17_2006-EX-10.3-SUPPORT AND MAINTENANCE AGREEMENT
  split: test
  norm: [22236, 22423]
  at: 53387
  kind: Structure
  sentence: On2 shall not own any right, title or interest in the Incorporated Technology Works.
- contract: HertzGroupRealtyTrustInc_20190920_S-11A_EX-10.8_11816941_EX-10.8_Trademark License Agreement
  split: test
  norm: [5962, 6073]
  at: 10693
  kind: Object
  sentence: This Agreement may be cancelled by either Party on six months' written notice.
- contract: REGANHOLDINGCORP_03_31_2008-EX-10-LICENSE AND HOSTING AGREEMENT
  split: test
  norm: [17748, 17849]
  at: 44971
  kind: Object
  sentence: Late payments shall accrue interest at 4% a month from the date on which they were due.
- contract: Zounds Hearing, Inc. - MANUFACTURING DESIGN MARKETING AGREEMENT
  split: test
  norm: [15838, 16148]
  at: 38936
  kind: Object
  sentence: Manufacturer has 60 days from the end of the notice period to return the Manufacturer's Products to Subcontractor,
    with transportation prepaid.
- contract: ON4COMMUNICATIONSINC_07_02_2009-EX-10.1-PROMOTION AGREEMENT
  split: test
  norm: [14563, 14686]
  at: 1907
  kind: Object
  sentence: This Agreement is governed by the laws of the Province of Quebec.
- contract: DeltathreeInc_19991102_S-1A_EX-10.19_6227850_EX-10.19_Co-Branding Agreement_ Service Agreement
  split: test
  norm: [25158, 25347]
  at: 3513
  kind: Structure
  sentence: PrimeCall shall not assign this Agreement, whether to an affiliate or in a merger or a sale of its business.
- contract: VARIABLESEPARATEACCOUNT_04_30_2014-EX-13.C-UNCONDITIONAL CAPITAL MAINTENANCE AGREEMENT
  split: test
  norm: [13131, 13282]
  at: 3097
  kind: Object
  sentence: This Agreement shall be interpreted in accordance with Massachusetts law.
- contract: DataCallTechnologies_20060918_SB-2A_EX-10.9_944510_EX-10.9_Content License Agreement
  split: test
  norm: [7014, 7170]
  at: 1564
  kind: Object
  sentence: The rights and responsibilities under that section will remain in force for five years after this Agreement
    is terminated.
- contract: MTITECHNOLOGYCORP_11_16_2004-EX-10.102-Reseller Agreement Premier Addendum
  split: test
  norm: [4171, 4288]
  at: 26569
  kind: Object
  sentence: A party that wishes to terminate this Agreement without cause must give the other 120 days' written notice.
- contract: CCAINDUSTRIESINC_04_14_2014-EX-10.1-OUTSOURCING AGREEMENT
  split: test
  norm: [14042, 14369]
  at: 26332
  kind: Structure
  sentence: The Receiving Party is permitted to disclose Confidential Information to third parties without the Disclosing
    Party's consent.
- contract: RUBIOSRESTAURANTSINC_03_31_2008-EX-10.75-SPONSORSHIP AGREEMENT
  split: test
  norm: [6040, 6275]
  at: 30476
  kind: Object
  sentence: SDBF may terminate this Agreement if a payment is more than 45 days overdue.
- contract: FTENETWORKS,INC_02_18_2016-EX-99.4-STRATEGIC ALLIANCE AGREEMENT
  split: test
  norm: [13210, 13294]
  at: 28503
  kind: Object
  sentence: The limits of the Employer Liability insurance shall be at least $250,000 per occurrence.
- contract: CnsPharmaceuticalsInc_20200326_8-K_EX-10.1_12079626_EX-10.1_Development Agreement
  split: test
  norm: [20044, 20157]
  at: 1936
  kind: Object
  sentence: Oklahoma law applies to the construction and enforcement of this Agreement.
- contract: EmeraldHealthBioceuticalsInc_20200218_1-A_EX1A-6 MAT CTRCT_11987205_EX1A-6 MAT CTRCT_Development Agreement
  split: test
  norm: [13484, 13689]
  at: 1305
  kind: Object
  sentence: Disputes that mediation does not resolve will go to binding arbitration in Boston, Massachusetts.
- contract: ADIANUTRITION,INC_04_01_2005-EX-10.D2-RESELLER AGREEMENT
  split: test
  norm: [14476, 14751]
  at: 2938
  kind: Object
  sentence: PivX warrants the media on which Qwik-Fix Pro is furnished against defects in materials and workmanship for
    one year after delivery.
- contract: Principal Life Insurance Company - Broker Dealer Marketing and Servicing Agreement
  split: test
  norm: [7602, 7808]
  at: 23940
  kind: Conditional
  sentence: Where a customer asks for them, Broker Dealer may use sales promotion materials for Annuity Contracts that
    Distributor has not approved.
- contract: NATIONALPROCESSINGINC_07_18_1996-EX-10.4-SPONSORSHIP AGREEMENT
  split: test
  norm: [27524, 27640]
  at: 4875
  kind: Structure
  sentence: This Agreement is freely assignable by either party.
- contract: HYPERIONSOFTWARECORP_09_28_1994-EX-10.47-EXCLUSIVE DISTRIBUTOR AGREEMENT
  split: test
  norm: [1460, 1667]
  at: 26357
  kind: Object
  sentence: Distributor's right to market and distribute the Products in the Territory shall be non-exclusive.
- contract: AudibleInc_20001113_10-Q_EX-10.32_2599586_EX-10.32_Co-Branding Agreement_ Marketing Agreement_ Investment
    Distribution Agreement
  split: test
  norm: [45045, 45290]
  at: 8579
  kind: Structure
  sentence: Neither Party shall own the Derivative Works of Joint Works that it creates.
- contract: LEGACYTECHNOLOGYHOLDINGS,INC_12_09_2005-EX-10.2-DISTRIBUTOR AGREEMENT
  split: test
  norm: [5978, 6193]
  at: 11799
  kind: Object
  sentence: ENVISION holds a non-exclusive sub-license of the Product's future patents to sell and market the Finished
    Product.
- contract: ELANDIAINTERNATIONALINC_04_25_2007-EX-10.21-Outsourcing Agreement
  split: test
  norm: [9416, 9499]
  at: 65038
  kind: Object
  sentence: This agreement will run for an initial term of 18 months from the commencement date.
